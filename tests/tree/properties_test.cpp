// Seeded random scenes, judged by brute force.
#include <gmock/gmock.h>

#include <numeric>

#include "partita/inspect.h"
#include "partita/map2d.h"
#include "partita/tree_files.h"
#include "support/brute_force.h"
#include "support/files.h"
#include "support/shapes.h"
#include "support/simd_targets.h"
#include "support/trees.h"

namespace partita::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// Along any ray from the eye, each face that is drawn later must be nearer.
void expect_right_order(const Tree& tree, std::mt19937& random) {
  const Vec3 eye = random_point(random, 6);
  const Mesh ordered = fragments_as_mesh(tree, drawing_order(tree, {.eye = eye}));
  for (int ray = 0; ray < 40; ++ray) {
    const Vec3 along = normalized(random_point(random, 3) - eye);
    double last_depth = 1e9;
    for (std::size_t face = 0; face < ordered.face_count(); ++face) {
      const std::optional<double> depth = clean_hit(ordered, face, eye, along, 1e-4);
      if (!depth) continue;
      ASSERT_LE(*depth, last_depth + 1e-3);
      last_depth = *depth;
    }
  }
}

void expect_sound_and_ordered(const Mesh& mesh, const BuildOptions& options, std::mt19937& random) {
  const Tree tree = build_tree(mesh, options);
  EXPECT_THAT(find_faults(tree), IsEmpty());
  EXPECT_NEAR(total_area(fragments_as_mesh(tree, drawing_order(tree, {}))) / total_area(mesh), 1, 1e-5);
  expect_right_order(tree, random);
}

TEST(RandomTriangles, AreOrderedRightByEveryStrategyAndVariant) {
  const std::vector<BuildOptions> variants = {
      {},
      {.strategy = Strategy::kFirst},
      {.strategy = Strategy::kFewest, .bounds = BoundsKind::kSphere},
      {.strategy = Strategy::kScore, .max_candidates = 5},
      {.one_face_per_node = true},
      {.kind = TreeKind::kLeaf},
      {.kind = TreeKind::kLeaf, .strategy = Strategy::kFirst, .outward_leaves = true},
      {.kind = TreeKind::kLeaf, .outward_leaves = true, .splitter_to_convex_side = true},
  };
  std::mt19937 random(1);
  for (int trial = 0; trial < 6; ++trial) {
    const Mesh mesh = triangle_soup(random, 60, trial % 2 == 0);
    for (const BuildOptions& options : variants) expect_sound_and_ordered(mesh, options, random);
  }
}

TEST(RandomBoxes, AreOrderedRightByEveryKindOfTree) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 6; ++trial) {
    Mesh mesh;
    for (std::uint32_t box = 0; box < 12; ++box) {
      const Vec3 low = random_point(random, 3);
      add_box(mesh, low, low + Vec3{1, 1.5, 2});
      mesh.objects.emplace_back("box");
      mesh.face_objects.resize(mesh.face_count(), box);
    }
    for (const TreeKind kind : kAllKinds)
      expect_sound_and_ordered(mesh, {.kind = kind, .separate_objects = trial % 2 == 0}, random);
  }
}

std::vector<Wall> random_walls(std::mt19937& random, std::size_t count, unsigned reach) {
  std::vector<Wall> result;
  const auto point = [&] { return Vec2{static_cast<double>(random() % reach), static_cast<double>(random() % reach)}; };
  while (result.size() < count) {
    const Wall wall{point(), point()};
    if (wall.start != wall.end) result.push_back(wall);
  }
  return result;
}

TEST(RandomWalls, GiveRegionsThatTileTheMapAndHoldTheirPoints) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 10; ++trial) {
    const Tree tree = build_tree(random_walls(random, 40, 20));
    EXPECT_THAT(find_faults(tree), IsEmpty());
    const MapShapes shapes = map_shapes(tree, {{-1, -1}, {21, 21}});
    double total = 0;
    for (std::uint32_t leaf = 0; leaf < tree.leaf_count(); ++leaf) {
      const std::vector<Vec2>& region = shapes.regions[leaf];
      double area = 0;
      Vec2 center;
      for (std::size_t i = 0; i < region.size(); ++i) {
        area += cross(region[i], region[(i + 1) % region.size()]) / 2;
        center = center + region[i] * (1 / static_cast<double>(region.size()));
      }
      total += area;
      EXPECT_TRUE(area < 1e-3 || locate_leaf(tree, {center.x, center.y}) == leaf);
    }
    EXPECT_NEAR(total, 22 * 22, 1e-6);
  }
}

TEST(Optimal, IsNoWorseThanAnyOrderOfTheInput) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 8; ++trial) {
    const std::vector<Wall> scene = random_walls(random, 5, 7);
    const TreeKind kind = trial % 2 == 0 ? TreeKind::kNode : TreeKind::kLeaf;
    const std::size_t fewest = build_tree(scene, {.kind = kind, .strategy = Strategy::kOptimal}).nodes.size();
    std::array<std::size_t, 5> order = {0, 1, 2, 3, 4};
    do {
      const std::array shuffled = {scene[order[0]], scene[order[1]], scene[order[2]], scene[order[3]], scene[order[4]]};
      ASSERT_LE(fewest, build_tree(shuffled, {.kind = kind, .strategy = Strategy::kFirst}).nodes.size());
    } while (std::ranges::next_permutation(order).found);
  }
  const auto too_many = [&] {
    return build_tree(random_walls(random, kMaxOptimalFaces + 1, 99), {.strategy = Strategy::kOptimal});
  };
  EXPECT_THAT(error_from(too_many), HasSubstr("takes at most"));
}

TEST(SameBytes, OnAnyThreadsAndEverySimdTarget) {
  const Mesh mesh = rippled_ring(66);
  for (const TreeKind kind : {TreeKind::kNode, TreeKind::kSolidLeaf}) {
    const std::vector<std::byte> expected = pbsp_bytes(build_tree(mesh, {.kind = kind}, {.threads = 1}));
    for_each_simd_target(
        [&](const char* target) { EXPECT_TRUE(pbsp_bytes(build_tree(mesh, {.kind = kind})) == expected) << target; });
  }
}

TEST(Attributes, AreInterpolatedThroughCuts) {
  std::mt19937 random(5);
  Mesh mesh = triangle_soup(random, 30, false);
  add_box(mesh, {-2, -2, -2}, {2, 2, 2});
  for (const std::uint32_t corner : mesh.corners) {
    const Vec3f place = mesh.positions[corner].as<float>();
    mesh.normals.push_back(place);
    mesh.texcoords.push_back({place.x, place.y + place.z});
    mesh.colors.push_back({place.z, 0.5F, 0.5F, 1});
  }
  mesh.materials = {{.name = "odd"}, {.name = "even", .color = {1, 0, 0, 0.5F}, .texture = "brick.png"}};
  for (std::uint32_t face = 0; face < mesh.face_count(); ++face) mesh.face_materials.push_back(face % 2);

  const Tree tree = build_tree(mesh);
  const std::vector<std::uint32_t> order = drawing_order(tree, {});
  const Mesh pieces = fragments_as_mesh(tree, order);
  ASSERT_GT(tree.info.cuts, 30U);
  EXPECT_EQ(pieces.materials, mesh.materials);
  for (std::size_t i = 0; i < order.size(); ++i) EXPECT_EQ(pieces.face_materials[i], tree.fragments[order[i]].face % 2);
  for (std::size_t i = 0; i < pieces.corners.size(); ++i) {
    const Vec3f place = pieces.positions[pieces.corners[i]].as<float>();
    ASSERT_LT(length(pieces.normals[i] - place), 1e-4);
    ASSERT_NEAR(pieces.texcoords[i].y, place.y + place.z, 1e-4);
    ASSERT_NEAR(pieces.colors[i].r, place.z, 1e-4);
    ASSERT_EQ(pieces.colors[i].a, 1);
  }
}

TEST(Export, GivesBackTheInputsOwnDecimals) {
  Mesh mesh;
  mesh.add_face({{1.60642, 0.82585, -3.38922}, {11.59989, 0.1, -3.39188}, {1.59417, 7.8329, 0.3}});
  const Tree tree = build_tree(mesh);
  EXPECT_EQ(fragments_as_mesh(tree, drawing_order(tree, {})).positions, mesh.positions);
}

TEST(CoplanarFaces, ShareOnePlaneAndKeepTheirOrder) {
  Mesh mesh;
  for (int i = 0; i < 100; ++i) {
    const double size = 1 + i % 7;
    mesh.add_face({{0, 0, 0}, {size, 0, size}, {0, size, size}});
  }
  const Tree tree = build_tree(mesh);
  EXPECT_EQ(tree.planes.size(), 1U);
  for (std::uint32_t i = 0; i < 100; ++i) EXPECT_EQ(tree.fragments[i].face, i);
}

TEST(FacesOfNoArea, AreDroppedAndCounted) {
  Mesh mesh;
  mesh.add_face({{0, 0, 0}, {1, 1, 1}, {2, 2, 2}});
  mesh.add_face({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  mesh.add_face({{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {2, 1, 1}});
  std::string warning;
  const Tree tree = build_tree(mesh, {}, {.on_warning = [&](std::string_view message) { warning = message; }});
  EXPECT_EQ(warning, "dropped 2 faces of no area");
  EXPECT_EQ(tree.info.input_faces, 3U);
  EXPECT_EQ(tree.info.dropped_faces, 2U);
  EXPECT_EQ(tree.fragments[0].face, 1U);
}

TEST(AConvexRoom, IsShallowByDefaultAndADeepListWithNoOverflow) {
  std::vector<Wall> room(5000);
  const auto corner = [](std::size_t i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i % 5000) / 5000;
    return Vec2{std::cos(angle), std::sin(angle)};
  };
  for (std::size_t i = 0; i < room.size(); ++i) room[i] = {corner(i), corner(i + 1)};
  EXPECT_LT(build_tree(room).info.depth, 60U);
  const Tree list = build_tree(room, {.kind = TreeKind::kSolidNode, .strategy = Strategy::kFirst});
  EXPECT_EQ(list.info.depth, 5000U);
  EXPECT_FALSE(is_solid(list, {0.5, 0.5}));
  EXPECT_NEAR(statistics_of(list).mean_leaf_depth, 2501, 1);
  EXPECT_LT(statistics_of(list).balance, 0.001);
}

TEST(Progress, RisesToOneAndCanCancel) {
  const Mesh mesh = rippled_ring(70);
  std::vector<double> shares;
  const auto record = [&](std::string_view /*stage*/, double done) {
    shares.push_back(done);
    return true;
  };
  static_cast<void>(build_tree(mesh, {}, {.on_progress = record}));
  EXPECT_GT(shares.size(), 2U);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_NEAR(shares.back(), 1, 1e-9);
  EXPECT_THROW(static_cast<void>(build_tree(mesh, {}, {.on_progress = [](std::string_view, double) { return false; }})),
               Cancelled);
}

}  // namespace
}  // namespace partita::test
