#include "vis/tree_portals.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "partita/error.h"

namespace partita {
namespace {

struct RandomSplits {
  RandomSplits(std::uint32_t seed, std::uint32_t dimensions, const Box& box)
      : random(seed), is_flat(dimensions == 2), bounds(box) {
    // Some planes repeat an earlier one, and some miss the cell or the bounds.
    for (Slot slot = 0; slot < 60; ++slot) {
      const Vec3 point = any_point();
      Vec3 normal = normalized(any_point() - any_point());
      if (slot % 3 == 0) normal = slot % 2 == 0 ? Vec3{-1, 0, 0} : Vec3{0, 1, 0};
      Plane plane = Plane::through(slot % 10 == 9 ? point + bounds.size() * 3.0 : point, normal);
      if (slot % 7 == 6) plane = nodes[random() % nodes.size()].plane.flipped();
      Slot old_leaf = slot_of_leaf(0);
      if (slot > 0) old_leaf = std::exchange(link_at(point), slot);
      nodes.push_back({plane, old_leaf, slot_of_leaf(static_cast<std::uint32_t>(slot) + 1)});
    }
  }

  Vec3 any_point() {
    std::uniform_real_distribution<double> share;
    const Vec3 size = bounds.size();
    Vec3 point = bounds.min + Vec3{size.x * share(random), size.y * share(random), size.z * share(random)};
    if (is_flat) point.z = 0;
    return point;
  }

  Slot& link_at(Vec3 point) {
    for (SplitNode* node = nodes.data();;) {
      Slot& link = node->plane.distance(point) >= 0 ? node->front : node->back;
      if (is_leaf(link)) return link;
      node = &nodes[static_cast<std::size_t>(link)];
    }
  }

  std::mt19937 random;
  bool is_flat;
  Box bounds;
  std::vector<SplitNode> nodes;
};

/// Whether the segment goes through the portal from its back to its front.
bool passes_forwards(std::span<const Vec3> corners, Vec3 from, Vec3 to) {
  if (corners.size() == 2) {
    const auto turn = [](Vec3 a, Vec3 b, Vec3 c) { return cross(b - a, c - a).z; };
    return turn(corners[0], corners[1], from) < 0 && turn(corners[0], corners[1], to) > 0 &&
           turn(from, to, corners[0]) > 0 && turn(from, to, corners[1]) < 0;
  }
  Vec3 normal;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3 next = corners[(i + 1) % corners.size()];
    if (dot(cross(corners[i] - from, next - from), to - from) < 0) return false;
    normal = normal + cross(corners[i] - corners[0], next - corners[0]);
  }
  return dot(from - corners[0], normal) < 0 && dot(to - corners[0], normal) > 0;
}

void expect_portals_lead_along_segments(RandomSplits& tree, std::uint32_t dimensions) {
  std::vector<std::uint32_t> cells(tree.nodes.size() + 1);
  std::iota(cells.begin(), cells.end(), 0U);
  const PortalGraph graph = portals_of_tree(tree.nodes, cells, tree.bounds, dimensions);
  for (int line = 0; line < 100; ++line) {
    const Vec3 from = tree.any_point();
    const Vec3 to = tree.any_point();
    std::vector<int> exits(cells.size());
    for (const PortalGraph::Portal& portal : graph.portals) {
      const int way = static_cast<int>(passes_forwards(graph.corners_of(portal), from, to)) -
                      static_cast<int>(passes_forwards(graph.corners_of(portal), to, from));
      exits[portal.back] += way;
      exits[portal.front] -= way;
    }
    --exits[leaf_of(tree.link_at(from))];
    ++exits[leaf_of(tree.link_at(to))];
    ASSERT_EQ(exits, std::vector<int>(cells.size()));
  }
}

TEST(TreePortals, ASegmentLeavesEachCellThatItEntersThroughAPortal) {
  const std::array<Box, 3> boxes{Box{{-10, -20, -5}, {30, 20, 5}}, Box{{0, 0, 0}, {1e-6, 2e-6, 1e-6}},
                                 Box{{1e7, -3e7, 1e6}, {1e7 + 50, -3e7 + 80, 1e6 + 30}}};
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const std::uint32_t dimensions = 2 + seed % 2;
    RandomSplits tree(seed, dimensions, boxes[seed % 3]);
    expect_portals_lead_along_segments(tree, dimensions);
  }
}

TEST(TreePortals, OnlyCellsThatReachTheBoundsTouchTheOutside) {
  // A square shaft, with one open side.
  const std::vector<SplitNode> nodes{{{{1, 0, 0}, 1}, 1, slot_of_leaf(0)},
                                     {{{-1, 0, 0}, 1}, 2, slot_of_leaf(0)},
                                     {{{0, 1, 0}, 1}, 3, slot_of_leaf(0)},
                                     {{{0, -1, 0}, 1}, slot_of_leaf(1), slot_of_leaf(2)}};
  const std::vector<std::uint32_t> cells{kNone, 0, 1};
  std::vector<bool> touches;
  EXPECT_EQ(portals_of_tree(nodes, cells, {{-2, -2, -2}, {2, 2, 2}}, 2, &touches).portals.size(), 1);
  EXPECT_EQ(touches, (std::vector<bool>{false, true}));
  EXPECT_EQ(portals_of_tree(nodes, cells, {{-2, -2, -2}, {2, 2, 2}}, 3, &touches).portals.size(), 1);
  EXPECT_EQ(touches, (std::vector<bool>{true, true}));
  EXPECT_EQ(portals_of_tree({}, std::vector<std::uint32_t>{0}, {}, 3, &touches).cell_count, 1);
  EXPECT_EQ(touches, std::vector<bool>{true});
}

TEST(TreePortals, NodesThatLoopAreAnError) {
  const std::vector<SplitNode> nodes{{{{1, 0, 0}, 0}, 0, slot_of_leaf(0)}};
  EXPECT_THROW(portals_of_tree(nodes, std::vector<std::uint32_t>{0}, {{-1, -1, -1}, {1, 1, 1}}, 3), Error);
}

}  // namespace
}  // namespace partita
