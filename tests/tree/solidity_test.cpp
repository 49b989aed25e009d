#include <gmock/gmock.h>

#include "partita/inspect.h"
#include "support/brute_force.h"
#include "support/files.h"
#include "support/shapes.h"
#include "support/trees.h"

namespace partita::test {
namespace {

using testing::HasSubstr;

/// Returns the warning that the builds gave.
std::string expect_solid_where_wound(const Mesh& mesh, int least_solid_winding, int points = 300) {
  std::string warning;
  const Context context{.on_warning = [&](std::string_view message) { warning = message; }};
  std::vector<Tree> trees;
  for (const TreeKind kind : {TreeKind::kSolidNode, TreeKind::kSolidLeaf}) {
    for (const Strategy strategy : {Strategy::kTuned, Strategy::kFirst}) {
      trees.push_back(build_tree(mesh, {.kind = kind, .strategy = strategy}, context));
      EXPECT_THAT(find_faults(trees.back()), testing::IsEmpty());
    }
  }
  std::mt19937 random(1);
  for (int i = 0; i < points; ++i) {
    const Vec3 point = random_point(random, 4.5);
    const bool expected = winding_number(mesh, point) >= least_solid_winding;
    for (const Tree& tree : trees) EXPECT_EQ(is_solid(tree, point), expected);
  }
  return warning;
}

TEST(SolidTree, OfACurvedObject) { EXPECT_EQ(expect_solid_where_wound(rippled_ring(16), 1), ""); }

TEST(SolidTree, OfSlantedFlatSidesStaysSmall) {
  EXPECT_EQ(expect_solid_where_wound(turned_cube(4), 1), "");
  const Mesh triangles = triangulate(turned_cube(30));
  EXPECT_LT(build_tree(triangles, {.kind = TreeKind::kSolidNode}).fragments.size(), 3 * triangles.face_count());
}

TEST(SolidTree, NamesAReversedFace) {
  Mesh mesh;
  add_box(mesh, {0, 0, 0}, {1, 1, 1});
  std::reverse(mesh.corners.end() - 4, mesh.corners.end());
  EXPECT_THAT(error_from([&] { return build_tree(mesh, {.kind = TreeKind::kSolidNode}); }),
              HasSubstr("face 5 meets it facing the other way"));
}

TEST(SolidTree, OfAFurnishedRoomIsSolidOutside) {
  Mesh mesh;
  add_box(mesh, {-4, -4, -4}, {4, 4, 4}, true);
  add_box(mesh, {-2, -4, -2}, {2, 0, 2});
  EXPECT_EQ(expect_solid_where_wound(mesh, 0), "");
}

TEST(SolidTree, OfAHollowObject) {
  Mesh mesh;
  add_box(mesh, {-2, -2, -2}, {2, 2, 2}, true);
  add_box(mesh, {-4, -4, -4}, {4, 4, 4});
  EXPECT_EQ(expect_solid_where_wound(mesh, 1), "");
}

TEST(SolidTree, OfBlocksThatTouchFaceToFace) {
  std::mt19937 random(2);
  Mesh mesh;
  for (int cell = 0; cell < 64; ++cell) {
    const Vec3 low = Vector3<int>{cell % 4, cell / 4 % 4, cell / 16}.as<double>() * 2 - Vec3{4, 4, 4};
    if (random() % 3 != 0) add_box(mesh, low, low + Vec3{2, 2, 2});
  }
  EXPECT_EQ(expect_solid_where_wound(mesh, 1), "");
}

TEST(SolidTree, OfOverlappingShellsIsTheirUnionAndSaysWhere) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 12; ++trial) {
    Mesh mesh = trial % 3 == 0 ? rippled_ring(6) : Mesh{};
    for (int box = 0; box < 10; ++box) {
      const Vec3 low = random_point(random, 2.5);
      const Vec3 whole{std::round(low.x), std::round(low.y), std::round(low.z)};
      add_box(mesh, trial % 2 == 0 ? whole : low, whole + Vec3{3, 2, 2});
    }
    EXPECT_THAT(expect_solid_where_wound(mesh, 1, 100), HasSubstr("crosses itself or is inside out near ("));
  }
}

TEST(SolidTree, SaysWhereOneShellIsInsideOut) {
  Mesh mesh;
  add_box(mesh, {-4, -4, -4}, {0, 4, 4});
  add_box(mesh, {2, 2, 2}, {3, 3, 3}, true);
  EXPECT_THAT(expect_solid_where_wound(mesh, 1), testing::ContainsRegex(R"(near \([23][.0-9]*, [23][.0-9]*, [23])"));
}

TEST(SolidTree, AcceptsEdgesThatMeetAtTJunctions) {
  Mesh mesh;
  mesh.add_face({{0, 0, 0}, {0, 4, 0}, {4, 0, 0}});
  mesh.add_face({{0, 0, 0}, {4, 0, 0}, {0, 0, 4}});
  mesh.add_face({{0, 0, 0}, {0, 0, 4}, {0, 4, 0}});
  mesh.add_face({{4, 0, 0}, {1, 3, 0}, {0, 0, 4}});
  mesh.add_face({{1, 3, 0}, {0, 4, 0}, {0, 0, 4}});
  EXPECT_EQ(expect_solid_where_wound(mesh, 1), "");
}

TEST(SolidTree, OfAnOpenMeshNamesAnOpenEdge) {
  Mesh mesh;
  add_box(mesh, {0, 0, 0}, {1, 2, 0.3});
  mesh.face_starts.pop_back();
  mesh.corners.resize(mesh.face_starts.back());
  for (const TreeKind kind : {TreeKind::kSolidNode, TreeKind::kSolidLeaf}) {
    EXPECT_THAT(error_from([&] { return build_tree(mesh, {.kind = kind}); }),
                testing::ContainsRegex(R"(^face .: .*closed mesh.*open edge from \(., ., 0.3\) to \(., ., 0.3\))"));
  }
}

TEST(SolidTree, OfOpenWallsNamesTheLooseEnd) {
  const auto build = [] { return build_tree(walls("a 0,0>4,0 b 4,0>4,4 c 4,4>0,1"), {.kind = TreeKind::kSolidNode}); };
  EXPECT_THAT(error_from(build),
              HasSubstr("wall 1: a solid tree needs closed loops of walls, but the loop is open at (0, 0)"));
}

TEST(SolidTree, OfManyPillarsIn2D) {
  std::vector<Wall> scene;
  for (int i = 0; i < 100; ++i) {
    const Vec2 shift{3.0 * (i % 10), 0.3 * i};
    for (const Wall& wall : walls(kPillar)) scene.push_back({wall.start + shift, wall.end + shift});
  }
  const Tree tree = build_tree(scene, {.kind = TreeKind::kSolidLeaf});
  for (int i = 0; i < 100; ++i) {
    EXPECT_TRUE(is_solid(tree, {3.0 * (i % 10) + 1, 0.3 * i + 1}));
    EXPECT_FALSE(is_solid(tree, {3.0 * (i % 10) + 2.5, 0.3 * i + 1}));
  }
}

}  // namespace
}  // namespace partita::test
