// Divides space along the largest occluders.
#pragma once

#include <span>
#include <vector>

#include "vis/occluders.h"
#include "vis/tree_portals.h"

namespace partita {

struct OccluderTree {
  std::vector<SplitNode> nodes;  ///< In tree order, as are the leaves.
  /// A *tile* is the convex space below one node. Tiles hold about equal areas of occluders.
  std::vector<std::uint32_t> tile_of_leaf{0};
};

struct TreeBudget {
  std::size_t tiles = 1;
  std::size_t leaves = 1;
};

/// Uses as many of the first patches as the budget allows. `bounds` holds them, with room to spare. Call it inside
/// `with_threads`.
OccluderTree occluder_tree(std::span<const FlatPatch> patches, const Box& bounds, double flatness, TreeBudget budget);

}  // namespace partita
