// Visibility from occluders, on open meshes, against rays that try every face.
#include <gmock/gmock.h>

#include "partita/build.h"
#include "partita/runtime/pbsp.h"
#include "partita/visibility.h"
#include "support/brute_force.h"
#include "support/shapes.h"

namespace partita::test {
namespace {

std::vector<bool> faces_kept(const TreeView& tree, Vec3 eye, std::span<const std::uint32_t> closed_doors = {}) {
  std::vector<std::uint64_t> scratch(Sight::scratch_size(tree));
  std::vector<bool> kept(tree.info.input_faces);
  const View view{.eye = eye};
  walk_visible(tree, view, Sight(tree, view, scratch, closed_doors),
               [&](std::uint32_t fragment) { kept[tree.fragments[fragment].face] = true; });
  return kept;
}

/// The nearest face along a ray, from either side, and how far it is.
std::pair<std::uint32_t, double> nearest_face(const Mesh& mesh, Vec3 eye, Vec3 along) {
  std::pair<std::uint32_t, double> best{kNone, Box::kFar};
  for (std::uint32_t face = 0; face < mesh.face_count(); ++face) {
    const std::span<const std::uint32_t> corners = mesh.face(face);
    const Vec3 normal = area_vector(mesh, face);
    const double depth = dot(normal, mesh.positions[corners[0]] - eye) / dot(normal, along);
    bool is_inside = depth > 0 && depth < best.second;
    for (std::size_t i = 0; i < corners.size() && is_inside; ++i) {
      const Vec3 start = mesh.positions[corners[i]];
      is_inside = dot(cross(mesh.positions[corners[(i + 1) % corners.size()]] - start, eye + along * depth - start),
                      normal) >= 0;
    }
    if (is_inside) best = {face, depth};
  }
  return best;
}

/// Returns the share of faces that were culled.
double expect_no_hit_culled(const Mesh& mesh, const Tree& tree, std::mt19937& random, double reach) {
  EXPECT_FALSE(check_structure(tree));
  constexpr int kEyes = 12;
  double culled = 0;
  for (int trial = 0; trial < kEyes; ++trial) {
    const Vec3 eye = random_point(random, reach);
    const std::vector<bool> kept = faces_kept(tree, eye);
    culled += static_cast<double>(std::count(kept.begin(), kept.end(), false));
    for (int ray = 0; ray < 150; ++ray) {
      const Vec3 along = normalized(random_point(random, 1));
      const auto [face, depth] = nearest_face(mesh, eye, along);
      EXPECT_TRUE(face == kNone || kept[face]) << "face " << face;
      EXPECT_TRUE(sees(tree, eye, eye + along * (0.99 * std::min(depth, reach))));
    }
  }
  return culled / static_cast<double>(kEyes * mesh.face_count());
}

/// Rooms of sheets, of which some are missing and some leave a slit, with small triangles strewn about.
Mesh open_rooms(std::mt19937& random) {
  Mesh mesh;
  for (int place = 0; place < 5 * 5 * 5 * 3; ++place) {
    const int axis = place % 3;
    const Vec3 low = Vector3<int>{place / 3 % 5, place / 15 % 5, place / 75}.as<double>() * 2.0 - Vec3{4, 4, 4};
    Vec3 right;
    Vec3 up;
    right[(axis + 1) % 3] = random() % 12 == 0 ? 1.95 : 2;
    up[(axis + 2) % 3] = 2;
    if (random() % 5 != 0) mesh.add_face({low, low + right, low + right + up, low + up});
  }
  for (int i = 0; i < 60; ++i) {
    const Vec3 center = random_point(random, 4);
    mesh.add_face({center, center + random_point(random, 0.3), center + random_point(random, 0.3)});
  }
  return mesh;
}

TEST(Occluders, NeverHideAHitFaceOfASoup) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    const Mesh mesh = triangle_soup(random, 40, seed % 2 == 0);
    const Tree plain = build_tree(mesh, {.kind = seed % 3 == 0 ? TreeKind::kLeaf : TreeKind::kNode});
    expect_no_hit_culled(mesh, with_visibility(plain, {.cell_budget = 1 + 4 * seed}), random, 4);
  }
}

TEST(Occluders, NeverHideAHitFaceOfOpenRoomsButHideMostOthers) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    std::mt19937 random(seed);
    const Mesh mesh = open_rooms(random);
    const Tree tree = with_visibility(build_tree(mesh), {.mode = static_cast<VisMode>(seed), .cell_budget = 200});
    EXPECT_GT(expect_no_hit_culled(mesh, tree, random, 3.9), seed == 0 ? 0.2 : 0.5);
  }
}

TEST(Occluders, OfSmallFacesMakeASlantedWallWithinASmallBudget) {
  Mesh mesh = turned_cube(12);
  const std::size_t outside = mesh.face_count();
  mesh.add_face({{5, 0, 0}, {5, 0.1, 0}, {5, 0, 0.1}});
  const Tree tree = with_visibility(build_tree(mesh), {.cell_budget = 2});
  EXPECT_FALSE(faces_kept(tree, {0, 0, 0})[outside]);
  EXPECT_TRUE(faces_kept(tree, {6, 0, 0})[outside]);
}

TEST(Occluders, OfACurvedShellPartInsideFromOutside) {
  const Mesh mesh = rippled_ring(10);
  const Tree tree = with_visibility(build_tree(mesh, {.kind = TreeKind::kSolidLeaf}),
                                    {.cells = VisCells::kOccluders, .cell_budget = 24});
  EXPECT_FALSE(sees(tree, Vec3{3, 0.1, 0.1}, Vec3{5, 0, 0}));
  std::mt19937 random(1);
  expect_no_hit_culled(mesh, tree, random, 3);
}

/// Face 0 is a sheet across the middle of a room, and face 1 lies beyond it.
class DividedRoom : public testing::Test {
 protected:
  DividedRoom() {
    mesh_.add_face({{0, -1, -1}, {0, 1, -1}, {0, 1, 1}, {0, -1, 1}});
    mesh_.add_face({{2, 0, 0}, {2, 0.1, 0}, {2, 0, 0.1}});
    add_box(mesh_, {-3, -1, -1}, {3, 1, 1}, true);
    mesh_.materials = {{.name = "ivy"}};
    mesh_.objects = {"screen"};
    mesh_.face_materials.resize(mesh_.face_count(), kNone);
    mesh_.face_materials[0] = 0;
    mesh_.face_objects = mesh_.face_materials;
  }

  [[nodiscard]] bool sees_beyond(const VisOptions& options = {}, std::span<const std::uint32_t> closed = {}) const {
    const std::vector<bool> kept = faces_kept(with_visibility(build_tree(mesh_), options), {-2, 0, 0}, closed);
    EXPECT_TRUE(kept[0]);
    return kept[1];
  }

  Mesh mesh_;
};

TEST_F(DividedRoom, IsSeenThroughOnlyIfTheSheetIsNamedOrTranslucent) {
  EXPECT_FALSE(sees_beyond());
  EXPECT_TRUE(sees_beyond({.see_through = {"ivy"}}));
  EXPECT_TRUE(sees_beyond({.see_through = {"screen"}}));
  mesh_.materials[0].color.a = 0.9F;
  EXPECT_TRUE(sees_beyond());
}

TEST_F(DividedRoom, IsSeenThroughADoorUntilItIsClosed) {
  mesh_.objects[0] = "door";
  EXPECT_TRUE(sees_beyond());
  EXPECT_FALSE(sees_beyond({}, std::array{0U}));
}

TEST_F(DividedRoom, KeepsItsClustersThroughNewVisibility) {
  const Tree first = with_clusters(with_visibility(build_tree(mesh_)), {.count = 8});
  const Tree second = with_visibility(first, {.see_through = {"ivy"}});
  std::vector<std::uint64_t> scratch(Sight::scratch_size(first) + Sight::scratch_size(second));
  EXPECT_FALSE(Sight(first, {.eye = {-2, 0, 0}}, scratch).sees_cluster(cluster_of_face(first, 1)));
  EXPECT_TRUE(Sight(second, {.eye = {-2, 0, 0}}, scratch).sees_cluster(cluster_of_face(first, 1)));
  EXPECT_EQ(cluster_count(second), 8U);
}

TEST(Occluders, MayBeNone) {
  const Tree tree = with_clusters(with_visibility(build_tree(Mesh{})));
  EXPECT_FALSE(check_structure(tree));
  EXPECT_EQ(cluster_count(tree), 0U);
  EXPECT_TRUE(sees(tree, Vec3{}, Vec3{}));
}

}  // namespace
}  // namespace partita::test
