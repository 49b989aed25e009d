// The leaves of a flat tree as convex shapes, less the slivers.
#pragma once

#include <vector>

#include "partita/runtime/tree_view.h"

namespace partita {

/// A tree of its own, whose leaves are `cells`.
struct ThickCells {
  struct Node {
    Plane plane;
    std::array<Slot, 2> children;  ///< In front, then behind.
  };
  struct Cell {
    std::uint32_t leaf;  ///< Of the flat tree.
    Vec3 center;
    double volume;
    std::vector<Plane> sides;  ///< They face inwards.
  };

  std::vector<Node> nodes;
  std::vector<Cell> cells;

  [[nodiscard]] Slot root() const { return nodes.empty() ? slot_of_leaf(0) : 0; }
  [[nodiscard]] const Node& node(Slot slot) const { return nodes[static_cast<std::size_t>(slot)]; }
};

/// Cells within `bounds`, in local coordinates. A plane that cuts no more than `slack` off a cell is passed over.
ThickCells thick_cells(const TreeView& tree, const Box& bounds, double slack);

}  // namespace partita
