#include "partita/query_index.h"

#include <gtest/gtest.h>

#include "cells/plane_rims.h"
#include "partita/runtime/pbsp.h"
#include "partita/tree_files.h"
#include "support/collision_trials.h"
#include "support/places.h"
#include "support/trees.h"
#include "support/warren.h"
#include "tree/fragment_box.h"
#include "tree/unlabelled.h"

namespace partita {
namespace {

TEST(QueryIndex, IsTheSameOnAnyThreadsAndIsCheckedOnOpening) {
  Mesh tunnel = test::rippled_ring(16);
  std::ranges::reverse(tunnel.corners);
  const Tree plain = build_tree(tunnel, {.kind = TreeKind::kSolidLeaf});
  const Tree tree = with_query_index(plain);
  ASSERT_TRUE(tree.index.has_clearings());
  const std::vector<std::byte> bytes = pbsp_bytes(with_query_index(plain, {.threads = 1}));
  EXPECT_EQ(pbsp_bytes(tree), bytes);
  TreeView opened;
  ASSERT_FALSE(open_pbsp(bytes, opened));
  EXPECT_EQ(opened.index.forks.size(), tree.index.forks.size());

  std::vector<Fork> forks(tree.index.forks.begin(), tree.index.forks.end());
  forks[5].links[1] = 5;
  TreeView damaged = tree;  // NOLINT(cppcoreguidelines-slicing)
  damaged.index.forks = forks;
  EXPECT_STREQ(check_structure(damaged).section, "forks");
  damaged.index = tree.index;
  damaged.index.voxels = damaged.index.voxels.subspan(1);
  EXPECT_STREQ(check_structure(damaged).section, "voxels");
  std::vector<Link> voxels(tree.index.voxels.begin(), tree.index.voxels.end());
  voxels.back() = 3;  // A fork, whose low bits are those of a cell.
  damaged.index.voxels = voxels;
  EXPECT_STREQ(check_structure(damaged).section, "voxels");

  std::vector<BoxGroup> boxes(tree.index.boxes.begin(), tree.index.boxes.end());
  boxes[0].links[1] = boxes[0].links[0];
  damaged.index = tree.index;
  damaged.index.boxes = boxes;
  EXPECT_STREQ(check_structure(damaged).section, "groups");
}

TEST(QueryIndex, OfACaveHasNoClearingsAndOfARoomRoundACurvedObjectHas) {
  Mesh cave = test::rippled_ring(36);
  Mesh room = cave;
  std::ranges::reverse(cave.corners);
  test::add_box(room, {-9, -9, -9}, {9, 9, 9}, true);
  EXPECT_FALSE(with_query_index(build_tree(cave, {.kind = TreeKind::kSolidLeaf})).index.has_clearings());
  if (!test::kIsOptimised) return;
  EXPECT_TRUE(with_query_index(build_tree(room, {.kind = TreeKind::kSolidLeaf})).index.has_clearings());
}

TEST(QueryIndex, OfATurnedLevelHasClearings) {
  const test::Warren warren({.size = {16, 16, 2}, .solid_share = 0.45, .door_share = 0, .turned = true});
  const Tree plain = warren.tree();
  ASSERT_GT(plain.fragments.size(), 2000);
  EXPECT_TRUE(with_query_index(plain).index.has_clearings());
}

TEST(QueryIndex, OfALargeCurvedObjectHasNoClearingsAndChangesNoAnswer) {
  const Mesh mesh = test::rippled_ring(48);
  const Tree plain = build_tree(mesh, {.kind = TreeKind::kSolidLeaf});
  const Tree tree = with_query_index(plain);
  EXPECT_FALSE(tree.index.empty() || tree.index.has_clearings());
  test::CollisionTrials trials(tree, mesh, 1);
  for (int i = 0; i < 3000; ++i) {
    const Ray ray = trials.next_ray();
    ASSERT_EQ(cast_ray(tree, ray).fraction, cast_ray(plain, ray).fraction) << i;
  }
}

TEST(QueryIndex, StaysShallowOverFacesThatGrowWithoutEnd) {
  Mesh mesh;
  for (int i = 0; i < 400; ++i) test::add_box(mesh, {std::pow(1.03, i), 0, 0}, Vec3{1.01, 1, 1} * std::pow(1.03, i));
  const Tree tree = with_query_index(build_tree(mesh, {.kind = TreeKind::kLeaf}));
  EXPECT_FALSE(check_structure(tree));
  EXPECT_NEAR(cast_ray(tree, {{0, 0.5, 0.5}, {2, 0.5, 0.5}}).fraction, 0.5, 0.01);
}

TEST(QueryIndex, OfManyFragmentsIsTheSameOnAnyThreads) {
  const Tree plain = build_tree(test::rippled_ring(48), {.kind = TreeKind::kSolidNode});
  ASSERT_GT(plain.fragments.size(), 4096);
  const Tree tree = with_query_index(plain);
  EXPECT_FALSE(check_structure(tree));
  EXPECT_EQ(pbsp_bytes(tree), pbsp_bytes(with_query_index(plain, {.threads = 1})));
}

TEST(QueryIndex, StartsLeadToTheSameKindOfLeafEvenWhereSolidHasNoFaces) {
  const Mesh mesh = test::rippled_ring(36);
  const Tree closed = build_tree(mesh, {.kind = TreeKind::kSolidLeaf});
  std::vector<Leaf> leaves(closed.leaves.begin(), closed.leaves.end());
  for (std::size_t i = 0; i < leaves.size(); i += 7) leaves[i].contents = kSolidContents;
  for (const Tree& plain : {closed, with_leaves(closed, leaves)}) {
    const Tree tree = with_query_index(plain);
    ASSERT_FALSE(tree.index.starts.empty());
    test::CollisionTrials trials(tree, mesh, 1);
    for (int i = 0; i < 40'000; ++i) {
      const Vec3 point = trials.next_point();
      ASSERT_EQ(is_solid(tree, point), plain.leaves[locate_leaf(plain, point)].solid()) << i;
    }

    std::vector<Slot> starts(tree.index.starts.begin(), tree.index.starts.end());
    TreeView damaged = tree;  // NOLINT(cppcoreguidelines-slicing)
    damaged.index.starts = starts;
    for (const Slot slot : {static_cast<Slot>(tree.nodes.size()), slot_of_leaf(tree.leaf_count())}) {
      starts.back() = slot;
      EXPECT_STREQ(check_structure(damaged).section, "starts");
    }
    damaged.index.starts = tree.index.starts.subspan(1);
    EXPECT_STREQ(check_structure(damaged).section, "starts");
  }
}

/// Two walls of tiles, of which some are missing, doubled, a hair too narrow, or in triangles that meet in T-junctions.
Mesh walls_with_gaps(std::mt19937& random) {
  Mesh mesh;
  for (int tile = 0; tile < 2 * 64; ++tile) {
    const auto at = [&](double u, double v) {
      const Vec3 place{tile % 8 + u, tile / 8 % 8 + v, 4};
      return tile < 64 ? place : Vec3{place.z, place.x, place.y};
    };
    const auto kind = random() % 16;
    const double width = kind == 1 ? 1 - 1e-5 : 1;
    if (kind == 0) continue;
    if (kind < 8) mesh.add_face({at(0, 0), at(width, 0), at(width, 1), at(0, 1)});
    if (kind < 7) continue;
    mesh.add_face({at(0, 0), at(1, 1), at(1, 0)});
    mesh.add_face({at(0, 0), at(0.3, 0.3), at(0, 1)});
    if (kind != 8) mesh.add_face({at(0.3, 0.3), at(1, 1), at(0, 1)});
  }
  return mesh;
}

TEST(QueryIndex, ScreensStopNoRayThatGoesThroughAGap) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    std::mt19937 random(seed);
    const Mesh mesh = walls_with_gaps(random);
    const Tree plain = build_tree(mesh);
    const Tree tree = with_query_index(plain);
    ASSERT_FALSE(tree.index.screens.empty());
    test::CollisionTrials trials(tree, mesh, seed);
    for (int i = 0; i < 10'000; ++i) {
      const Vec3 from = i % 100 == 0 ? test::random_point(random, 1e6) : trials.anywhere();
      // Where a narrow tile would leave its slit.
      const Vec3 slit{static_cast<double>(random() % 8) + 1 - 5e-6, 8 * trials.share(), 4};
      const Vec3 target = i % 3 == 0 ? slit : trials.next_point();
      const Ray ray{from, target + (target - from) * std::array{0.0, 1e-7, 1.0, 1e20}[random() % 4]};
      ASSERT_EQ(is_blocked(tree, ray), static_cast<bool>(cast_ray(plain, ray))) << seed << ", " << i;
    }

    TreeView damaged = tree;  // NOLINT(cppcoreguidelines-slicing)
    damaged.index.screens = tree.index.screens.first(1);
    EXPECT_STREQ(check_structure(damaged).section, "voxscrn");
    damaged.index = tree.index;
    damaged.index.voxel_screens = {};
    EXPECT_STREQ(check_structure(damaged).section, "voxscrn");
  }
}

TEST(QueryIndex, HidesNoStripHoweverThin) {
  for (const double height : {4e-6, 1e-5, 3e-5, 1e-4, 3e-4}) {
    for (const double width : {3.0, 16.0}) {
      Mesh mesh;
      test::add_box(mesh, {0, -2, 0}, {16, 4, 16}, true);
      mesh.add_face({{0, 0, 8}, {width, 0, 8}, {width, height, 8}, {0, height, 8}});
      const Tree tree = with_query_index(build_tree(mesh));
      for (const double way : {-1.0, 1.0}) {
        const Ray ray{{1, height / 2 - 0.1, 8 - way}, {2, height / 2 + 0.1, 8 + way}};
        EXPECT_NEAR(cast_ray(tree, ray).fraction, 0.5, 1e-6) << height << " by " << width;
      }
    }
  }
}

TEST(QueryIndex, NoScreenGrowsFromASliver) {
  Mesh mesh;
  mesh.add_face({{0, -50, 0}, {0, 50, 0}, {0, 50, 2e-6}, {0, -50, 2e-6}});
  mesh.add_face({{9, -4, 0}, {9, 4, 0}, {9, 4, 2}, {9, -4, 2}});
  const Tree tree = build_tree(mesh);
  const PlaneRims rims(tree, 1e-3);
  ASSERT_EQ(tree.fragments.size(), 2);
  for (std::uint32_t i = 0; i < 2; ++i) {
    const Box own = box_of(tree, tree.fragments[i]).as<double>();
    EXPECT_EQ(rims.rectangle_round(i, own.center(), 99),
              tree.fragments[i].face == 0 ? std::nullopt : std::optional(own));
  }
}

TEST(QueryIndex, OfATreeWhoseBoxIsDamagedHasNoVoxels) {
  const auto whole = std::make_shared<Tree>(build_tree(test::turned_cube(1), {.kind = TreeKind::kSolidLeaf}));
  for (const Boxf box : {Boxf{{}, {}}, Boxf{}, Boxf{{-3e38F, 0, 0}, {3e38F, 1, 1}}}) {
    TreeView damaged = *whole;  // NOLINT(cppcoreguidelines-slicing)
    damaged.info.box = box;
    EXPECT_TRUE(with_query_index({damaged, whole}).index.info.empty());
  }
}

TEST(QueryIndex, ChangesNoAnswerInAHugeModelOrATinyOne) {
  for (const double scale : {1e-15, 1e14}) {
    Mesh mesh = test::rippled_ring(9);
    for (Vec3& at : mesh.positions) at = at * scale;
    const Tree tree = with_query_index(build_tree(mesh, {.kind = TreeKind::kLeaf}));
    const Tree usual = build_tree(test::rippled_ring(9), {.kind = TreeKind::kLeaf});
    std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
    for (int i = 0; i < 1000; ++i) {
      const Ray ray{test::random_point(random, 3), test::random_point(random, 3)};
      ASSERT_NEAR(cast_ray(tree, {ray.from * scale, ray.to * scale}).fraction, cast_ray(usual, ray).fraction, 1e-4);
    }
  }
}

}  // namespace
}  // namespace partita
