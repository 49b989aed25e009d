// The portals of a tree that was stored without them.
#pragma once

#include <span>
#include <vector>

#include "partita/runtime/tree_view.h"
#include "vis/portal_graph.h"

namespace partita {

struct SplitNode {
  Plane plane;  ///< Its normal has length 1.
  Slot front = 0;
  Slot back = 0;
};

std::vector<SplitNode> split_nodes_of(const TreeView& tree);

/// The openings between cells, inside `bounds`. The root is node 0, or leaf 0 if there are no nodes. Nodes may come in
/// any order, and a leaf may be named many times. `cell_of_leaf` has kNone for an opaque leaf. In 2D, z is ignored.
///
/// Cuts are exact, so a sliver of a cell keeps its openings. Only those under 2^-25 of `bounds` in width are left out.
/// `touches_outside`, if given, gets a flag for each cell: whether it reaches the border of `bounds`. Leave a margin
/// round the walls, or every cell along them does. Throws `Error` if the nodes are not a tree.
PortalGraph portals_of_tree(std::span<const SplitNode> nodes, std::span<const std::uint32_t> cell_of_leaf,
                            const Box& bounds, std::uint32_t dimensions, std::vector<bool>* touches_outside = nullptr);

/// The same between the empty leaves of a solid tree. Each is the cell of its own number.
PortalGraph portals_between_leaves(const TreeView& tree, const Box& bounds);

}  // namespace partita
