// Small cases whose answers can be worked out on paper.
#include <gmock/gmock.h>

#include "partita/inspect.h"
#include "partita/visibility.h"
#include "support/files.h"
#include "support/shapes.h"
#include "support/trees.h"
#include "vis/bit_rows.h"
#include "vis/row_coding.h"

namespace partita::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;
using RowBytes = std::vector<std::uint8_t>;

const std::string kTwoRooms = "m 4,4>6,4 n 4,0>4,4 o 6,4>6,0 p 10,0>10,6 q 10,6>0,6 r 0,6>0,0 s 0,0>4,0 t 6,0>10,0";
const BuildOptions kFirstSolidLeaf{.kind = TreeKind::kSolidLeaf, .strategy = Strategy::kFirst};
/// Rooms A and B, and the corridor C that they open onto.
constexpr std::array<Vec3, 3> kPlaces = {Vec3{2, 2, 0}, Vec3{8, 2, 0}, Vec3{5, 5, 0}};

Tree two_rooms(const std::vector<Door>& doors = {}, const Context& context = {}) {
  return with_visibility(build_tree(walls(kTwoRooms), kFirstSolidLeaf), {}, doors, context);
}

/// A bit for each of A, B and C.
template <class Test>
int flags_of(Test test) {
  return (test(kPlaces[0]) ? 1 : 0) | (test(kPlaces[1]) ? 2 : 0) | (test(kPlaces[2]) ? 4 : 0);
}

std::string leaves_drawn(const Tree& tree, const View& view, const std::vector<std::uint32_t>& closed = {}) {
  std::vector<std::uint64_t> scratch(Sight::scratch_size(tree));
  std::string names;
  walk_leaves(tree, view, Sight(tree, view, scratch, closed), [&](std::uint32_t leaf) {
    for (std::size_t i = 0; i < kPlaces.size(); ++i) {
      if (locate_leaf(tree, kPlaces[i]) == leaf) names += "ABC"[i];
    }
  });
  return names;
}

RowBytes coded(const RowBytes& row) {
  RowBytes bytes;
  append_coded_row(row, bytes);
  return bytes;
}

TEST(TwoRooms, SeeTheCorridorButNotEachOtherAlongTheWall) {
  const Tree tree = two_rooms();
  EXPECT_EQ(tree.nodes.size(), 10U);
  ASSERT_EQ(tree.visibility.leaves.size(), 3U);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(tree.visibility.leaves[(i + 1) % 3].leaf, locate_leaf(tree, kPlaces[i]));
    EXPECT_EQ(flags_of([&](Vec3 other) { return sees(tree, kPlaces[i], other); }), 5 + static_cast<int>(i));
    EXPECT_EQ(flags_of([&](Vec3 other) { return hears(tree, kPlaces[i], other); }), 7);
  }
  EXPECT_FALSE(sees(tree, locate_leaf(tree, kPlaces[0]), locate_leaf(tree, kPlaces[1])));
  EXPECT_TRUE(hears(tree, locate_leaf(tree, kPlaces[0]), locate_leaf(tree, kPlaces[1])));
}

TEST(TwoRooms, HaveThreeRowsOfOneByte) {
  const VisibilityStatistics sizes = visibility_statistics(two_rooms());
  EXPECT_THAT((std::array{sizes.bytes_as_flags, sizes.bytes_as_bits, sizes.bytes_shared, sizes.bytes_coded,
                          sizes.hearing_bytes}),
              ElementsAre(9, 3, 3, 3, 0));
}

TEST(TwoRooms, AClosedDoorCutsOffTheRoomBehindIt) {
  const Tree tree = two_rooms({{"a", {{0, 4, 0}, {4, 4, 0}}}, {"b", {{6, 4, 0}, {10, 4, 0}}}});
  EXPECT_EQ(tree.visibility.area_count(), 3U);
  EXPECT_EQ(leaves_drawn(tree, {.eye = kPlaces[0]}), "CA");
  const std::vector<std::uint32_t> closed{find_door(tree, "a")};
  EXPECT_EQ(leaves_drawn(tree, {.eye = kPlaces[0]}, closed), "A");
  EXPECT_EQ(leaves_drawn(tree, {.eye = kPlaces[1]}, closed), "CB");
  EXPECT_EQ(leaves_drawn(tree, {.eye = kPlaces[2]}, closed), "BC");
  EXPECT_EQ(leaves_drawn(tree, {.eye = kPlaces[2], .front_to_back = true}, closed), "CB");

  std::vector<std::uint64_t> scratch(Sight::scratch_size(tree));
  const Sight from_b(tree, {.eye = kPlaces[1]}, scratch, closed);
  EXPECT_EQ(flags_of([&](Vec3 place) { return from_b.hears(place); }), 6);
  EXPECT_EQ(flags_of([&](Vec3 place) { return from_b.reaches(locate_area(tree, place)); }), 6);
}

TEST(TwoRooms, ADoorMayRunAslantThroughALeafAndIntoTheWalls) {
  const Tree tree = two_rooms({{"aslant", {{4.2, 3, 0}, {5.8, 7, 0}}}});
  EXPECT_EQ(tree.visibility.area_count(), 2U);
  std::vector<std::uint64_t> scratch(Sight::scratch_size(tree));
  const Sight sight(tree, {.eye = {1, 5, 0}}, scratch, std::array{0U});
  EXPECT_TRUE(sight.sees(Vec3{4.9, 5, 0}));
  EXPECT_FALSE(sight.sees(Vec3{5.1, 5, 0}));
  EXPECT_TRUE(sight.sees(Box{{4.9, 5, 0}, {9, 5.5, 0}}));
  EXPECT_EQ(leaves_drawn(tree, {.eye = {1, 5, 0}}, {0}), "AC");
}

TEST(TwoRooms, ADoorWithAGapHidesNothingAndSaysSo) {
  std::string warnings;
  const Context context{.on_warning = [&](std::string_view line) { warnings += line; }};
  const Door left{"left", {{0, 4, 0}, {2, 4, 0}}};
  EXPECT_EQ(leaves_drawn(two_rooms({left, {"right", {{2, 4, 0}, {4, 4, 0}}}}, context), {.eye = kPlaces[0]}, {0, 1}),
            "A");
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(
      leaves_drawn(two_rooms({left, {"right", {{2.001, 4, 0}, {4, 4, 0}}}}, context), {.eye = kPlaces[0]}, {0, 1}),
      "CA");
  EXPECT_THAT(warnings, HasSubstr("the doors \"left\", \"right\" will hide nothing"));
}

TEST(TwoRooms, TheFrustumIsNarrowedThroughAnOpenDoor) {
  const Tree tree = two_rooms({{"a", {{0, 4, 0}, {4, 4, 0}}}});
  std::vector<std::uint64_t> scratch(Sight::scratch_size(tree));
  const Vec3 eye{2, 1, 0};
  const std::array<Plane, 5> up = perspective_frustum(eye, {0, 1, 0}, {0, 0, 1}, 2.5, 1, 0.01);
  const Sight sight(tree, {.eye = eye, .frustum = up}, scratch);
  // The line past the jamb at (4, 4) reaches y = 5.5 at x = 5.
  EXPECT_TRUE(sight.sees(Vec3{4.99, 5.5, 0}));
  EXPECT_FALSE(sight.sees(Vec3{5.01, 5.5, 0}));
  const auto cuts_off = [](const Plane& plane) { return plane.distance({5.01, 5.5, 0}) < 0; };
  EXPECT_EQ(std::ranges::count_if(sight.frustum_into(locate_area(tree, kPlaces[2])), cuts_off), 1);

  const std::array<Plane, 5> down = perspective_frustum(eye, {0, -1, 0}, {0, 0, 1}, 1, 1, 0.01);
  const Sight away(tree, {.eye = eye, .frustum = down}, scratch);
  EXPECT_FALSE(away.sees_area(locate_area(tree, kPlaces[2])));
  EXPECT_TRUE(away.reaches(locate_area(tree, kPlaces[2])));
}

TEST(TwoRooms, AnEntityIsSeenIfAnyLeafThatItTouchesIs) {
  const Tree tree = two_rooms();
  std::vector<std::uint64_t> scratch(Sight::scratch_size(tree));
  const Sight sight(tree, {.eye = kPlaces[0]}, scratch);
  EXPECT_FALSE(sight.sees(Box{{5, 1, 0}, {9, 3.9, 0}}));
  EXPECT_TRUE(sight.hears(Box{{5, 1, 0}, {9, 3.9, 0}}));
  EXPECT_TRUE(sight.sees(Box{{5, 1, 0}, {9, 4.1, 0}}));
  EXPECT_TRUE(sight.sees(Box{{3.9, 1, 0}, {9, 2, 0}}));
}

TEST(TwoRooms, AllIsSeenWhereTheTreeCannotTell) {
  const Tree tree = two_rooms();
  EXPECT_EQ(leaves_drawn(tree, {.eye = {5, 1, 0}}).size(), 3U);
  EXPECT_EQ(leaves_drawn(tree, {.eye = kPlaces[0], .direction = Vec3{1, 0, 0}}).size(), 3U);
  EXPECT_TRUE(sees(tree, Vec3{5, 1, 0}, kPlaces[1]));
  EXPECT_TRUE(Sight(tree, {.eye = kPlaces[0]}, {}).sees(kPlaces[1]));
  const Tree plain = build_tree(walls(kTwoRooms), kFirstSolidLeaf);
  EXPECT_EQ(leaves_drawn(plain, {.eye = kPlaces[0]}).size(), 3U);
  EXPECT_TRUE(sees(plain, kPlaces[0], kPlaces[1]));
  EXPECT_TRUE(sees(plain, 0U, 1U));
}

TEST(WithVisibility, SaysHowToBuildTheRightTreeAndWhatIsWrongWithADoor) {
  EXPECT_THAT(error_from([] { return with_visibility(build_tree(walls(kTwoRooms)), {.cells = VisCells::kLeaves}); }),
              HasSubstr("--tree solid-leaf"));
  EXPECT_THAT(error_from([] {
                return two_rooms({{"dot", {{1, 1, 0}, {1, 1, 0}}}});
              }),
              HasSubstr("door \"dot\": it has no length"));
}

TEST(WithVisibility, TakesATreeOfNoFaces) {
  const Tree tree = with_visibility(build_tree(Mesh{}, kFirstSolidLeaf));
  EXPECT_THAT(find_faults(tree), testing::IsEmpty());
  EXPECT_TRUE(sees(tree, Vec3{}, Vec3{1, 2, 3}));
}

TEST(Doors, AreKnownByName) {
  for (const char* name : {"door", "Door.001", "DOOR_east", "door2", "func_door*3", "func_door_secret*4"})
    EXPECT_TRUE(is_door_name(name)) << name;
  for (const char* name : {"", "doo", "doorstep", "indoor", "func_wall*1"}) EXPECT_FALSE(is_door_name(name)) << name;
}

TEST(Doors, AreDrawnFromBothSidesAndAreNotSolid) {
  Mesh mesh;
  add_box(mesh, {0, 0, 0}, {9, 3, 3}, true);
  add_box(mesh, {4, -1, -1}, {5, 4, 4});
  mesh.objects = {"room", "Door.001"};
  for (std::uint32_t face = 0; face < 12; ++face) {
    mesh.face_objects.push_back(face / 6);
    const std::span<const std::uint32_t> c = mesh.face(face);
    const Vec3 normal = cross(mesh.positions[c[1]] - mesh.positions[c[0]], mesh.positions[c[2]] - mesh.positions[c[0]]);
    mesh.normals.insert(mesh.normals.end(), 4, normal.as<float>());
  }
  const Tree tree = with_visibility(build_tree(mesh, {.kind = TreeKind::kSolidLeaf}));
  EXPECT_FALSE(is_solid(tree, {4.5, 1, 1}));
  EXPECT_TRUE(is_solid(tree, {4.5, -0.5, 1}));
  EXPECT_THAT(find_faults(tree), testing::IsEmpty());
  for (const Fragment& fragment : tree.fragments) {
    EXPECT_GT(dot(tree.normals[fragment.first_vertex].as<double>(), tree.plane(fragment.plane).normal), 0);
  }
  EXPECT_THAT((std::array{locate_area(tree, {1, 1, 1}), locate_area(tree, {4.5, 1, 1}), locate_area(tree, {8, 1, 1})}),
              UnorderedElementsAre(0, 1, 2));
  EXPECT_EQ(tree.visibility.doors[find_door(tree, "Door.001")].object, 1U);
}

TEST(Doors, AreSolidWhenAskedOrWhenThereIsNothingElse) {
  Mesh mesh;
  add_box(mesh, {0, 0, 0}, {1, 1, 1});
  mesh.objects = {"door", "pane"};
  mesh.face_objects.resize(6, 0);
  EXPECT_TRUE(is_solid(build_tree(mesh, kFirstSolidLeaf), {0.5, 0.5, 0.5}));
  add_box(mesh, {2, 0, 0}, {3, 1, 1});
  mesh.face_objects.resize(12, 1);
  EXPECT_FALSE(is_solid(build_tree(mesh, kFirstSolidLeaf), {0.5, 0.5, 0.5}));
  const Tree tree = build_tree(mesh, {.kind = TreeKind::kSolidLeaf, .solid_doors = true, .passable_objects = {"pane"}});
  EXPECT_TRUE(is_solid(tree, {0.5, 0.5, 0.5}));
  EXPECT_FALSE(is_solid(tree, {2.5, 0.5, 0.5}));
}

TEST(RowCoding, TakesZeroRunsBothWays) {
  const RowBytes seven = {12, 0, 23, 2, 243, 0, 15};
  std::array<std::uint64_t, 6> words{};
  const std::span row(reinterpret_cast<std::uint8_t*>(words.data()), 41);
  ASSERT_EQ(decode_row(seven, row), RowStatus::kOk);
  std::vector<std::uint32_t> leaves;
  for_each_bit(words, [&](std::uint32_t leaf) { leaves.push_back(leaf); });
  EXPECT_THAT(leaves, ElementsAre(2, 3, 193, 200, 201, 204, 205, 206, 207));
  EXPECT_EQ(coded({row.begin(), row.end()}), seven);
  EXPECT_THAT(coded(RowBytes(300)), ElementsAre(0, 255, 0, 45));
  EXPECT_THAT(coded({0, 1, 0, 1}), ElementsAre(0, 1, 1, 0, 1, 1));
}

TEST(RowCoding, RefusesARowThatDoesNotFit) {
  RowBytes row(4);
  EXPECT_EQ(decode_row(RowBytes{12, 0}, row), RowStatus::kTruncated);
  EXPECT_EQ(decode_row(RowBytes{12, 0, 2}, row), RowStatus::kTruncated);
  EXPECT_EQ(decode_row(RowBytes{12, 0, 0}, row), RowStatus::kBadRun);
  EXPECT_EQ(decode_row(RowBytes{12, 0, 23}, row), RowStatus::kBadRun);
  EXPECT_EQ(decode_row(RowBytes{0, 4, 1}, row), RowStatus::kTooLong);
}

TEST(RowCoding, GivesRandomRowsBackAndStoresEachOnce) {
  std::mt19937 random(1);
  RowTable table;
  for (std::uint32_t size = 1; size < 700; ++size) {
    RowBytes row(size);
    for (std::uint8_t& byte : row)
      byte = random() % (1 + size % 7 * size) == 0 ? static_cast<std::uint8_t>(random()) : 0;
    ASSERT_EQ(table.add(row), size - 1);
    ASSERT_EQ(table.add(row), size - 1);
    RowBytes back(size, 1);
    ASSERT_EQ(decode_row(table.coded_row(size - 1), back), RowStatus::kOk);
    ASSERT_EQ(back, row);
  }
}

TEST(VisibilitySizes, OfTenThousandLeaves) {
  const std::vector<VisLeaf> leaves(10000);
  const VisInfo info{.bounds = {}, .sight_rows = 1};
  RowTable table;
  table.add(RowBytes(1250));
  TreeView tree;
  tree.visibility.info = {&info, 1};
  tree.visibility.leaves = leaves;
  tree.visibility.row_starts = table.starts();
  tree.visibility.rows = table.bytes();
  const VisibilityStatistics sizes = visibility_statistics(tree);
  EXPECT_THAT((std::array{sizes.bytes_as_flags, sizes.bytes_as_bits, sizes.bytes_shared, sizes.bytes_coded}),
              ElementsAre(100'000'000, 12'500'000, 1250, 10));
}

}  // namespace
}  // namespace partita::test
