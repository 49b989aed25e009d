// Small 3D cases whose answers were worked out in exact arithmetic. They are the files in examples/.
#include <gmock/gmock.h>

#include "partita/source.h"
#include "support/brute_force.h"
#include "support/files.h"
#include "support/trees.h"

namespace partita::test {
namespace {

using testing::ElementsAre;

/// "P" for face 0 and "Q" for face 1; if Q is cut, "Qf" above z = 0 and "Qb" below.
std::string scene_order(const Tree& tree, Vec3 eye, bool culled) {
  std::vector<std::string> names;
  walk(tree, {.eye = eye, .cull_back_faces = culled}, [&](std::uint32_t index) {
    const Fragment& fragment = tree.fragments[index];
    double height = 0;
    for (const Vec3f vertex : tree.vertices_of(fragment)) height += tree.to_world(vertex).z;
    const std::string piece = height > 0 ? "Qf" : "Qb";
    const std::string second = tree.info.cuts > 0 ? piece : "Q";
    names.push_back(fragment.face == 0 ? "P" : second);
  });
  return joined(names, " ");
}

struct WorkedScene {
  std::string name;
  std::string shape;
  std::array<std::string, 4> orders;  ///< From (4, 1, 1), then culled; from (-2, 1, -3), then culled.
};

TEST(DebugScenes, BuildAndOrder) {
  const std::array<WorkedScene, 6> scenes = {{
      {"coplanar", "2+0 -1 -2;", {"P Q", "P Q", "P Q", ""}},
      {"coplanar-flipped", "1+1 -1 -2;", {"P Q", "P", "P Q", "Q"}},
      {"facing", "1+0 1 -3;1+0 -1 -2;", {"P Q", "P Q", "Q P", "Q"}},
      {"stacked", "1+0 -1 1;1+0 -2 -3;", {"Q P", "Q P", "P Q", ""}},
      {"crossing", "1+0 1 2;1+0 -1 -2;1+0 -3 -4;", {"Qb P Qf", "Qb P Qf", "Qf P Qb", ""}},
      {"hinged", "1+0 1 -3;1+0 -1 -2;", {"P Q", "P Q", "Q P", ""}},
  }};
  for (const WorkedScene& scene : scenes) {
    const Tree tree = load_tree(source_path("examples/scenes/" + scene.name + ".obj"), kFirst);
    std::ostringstream shape;
    for (const Node& node : tree.nodes) {
      shape << node.same_count << '+' << node.opposite_count << ' ' << node.front << ' ' << node.back << ';';
    }
    EXPECT_EQ(shape.str(), scene.shape) << scene.name;
    EXPECT_EQ((std::array{scene_order(tree, {4, 1, 1}, false), scene_order(tree, {4, 1, 1}, true),
                          scene_order(tree, {-2, 1, -3}, false), scene_order(tree, {-2, 1, -3}, true)}),
              scene.orders)
        << scene.name;
  }
}

TEST(FloorAndPanel, AreOrderedRightWhicheverComesFirst) {
  const auto centers_in_order = [](bool floor_first) {
    Mesh mesh;
    if (floor_first) mesh.add_face({{1, 0, 0}, {9, 0, 0}, {9, 2, 0}, {1, 2, 0}});
    mesh.add_face({{6, 0, 0}, {6, 0, 1}, {6, 2, 1}, {6, 2, 0}});
    if (!floor_first) mesh.add_face({{1, 0, 0}, {9, 0, 0}, {9, 2, 0}, {1, 2, 0}});
    const Tree tree = build_tree(mesh, kFirst);
    std::vector<double> centers;
    for (const std::uint32_t index : drawing_order(tree, {.eye = {0, 1, 2}})) {
      double& x = centers.emplace_back();
      for (const Vec3f vertex : tree.vertices_of(tree.fragments[index])) x += tree.to_world(vertex).x / 4;
    }
    return centers;
  };
  EXPECT_THAT(centers_in_order(true), ElementsAre(5, 6));
  EXPECT_THAT(centers_in_order(false), ElementsAre(7.5, 6, 3.5));
}

TEST(FourPlanks, NeedTenFragments) {
  const Tree tree = load_tree(source_path("examples/planks.obj"), kFirst);
  std::array<int, 4> pieces{};
  for (const Fragment& fragment : tree.fragments) ++pieces.at(fragment.face);
  EXPECT_THAT(pieces, ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(tree.nodes.size(), 10U);
}

TEST(CutTriangle, BecomesThreeTrianglesOrTwoThroughACorner) {
  const auto triangles_of_second_face = [](double height) {
    Mesh mesh;
    mesh.add_face({{5, 0, 0}, {6, 0, 0}, {5, 1, 0}});
    mesh.add_face({{1, 0, -1}, {1, 2, height}, {1, 0, 1}});
    const Tree tree = build_tree(mesh, kFirst);
    return triangulate(fragments_as_mesh(tree, drawing_order(tree, {}))).face_count() - 1;
  };
  EXPECT_EQ(triangles_of_second_face(1), 3U);
  EXPECT_EQ(triangles_of_second_face(0), 2U);
}

}  // namespace
}  // namespace partita::test
