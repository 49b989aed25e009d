// The leaves of a flat tree as convex shapes, in doubles, less the slivers.
#pragma once

#include <vector>

#include "geom/corners.h"
#include "partita/runtime/tree_view.h"

namespace partita {

/// A tree of its own, whose leaves are `cells`.
struct ThickCells {
  /// A side of the bounds has nothing beyond it.
  static constexpr Slot kNothing = std::numeric_limits<Slot>::max();

  struct Node {
    Plane plane;
    std::array<Slot, 2> children;  ///< In front, then behind.
  };
  struct Side {
    Plane plane;  ///< It faces inwards.
    Slot beyond;
  };
  struct Cell {
    std::uint32_t leaf;  ///< Of the flat tree.
    Vec3 center;
    std::vector<Side> sides;
  };

  std::vector<Node> nodes;
  std::vector<Cell> cells;

  [[nodiscard]] Slot root() const { return nodes.empty() ? slot_of_leaf(0) : 0; }
};

/// Cells within `bounds`, in local coordinates. A plane that cuts no more than `slack` off a cell is passed over.
ThickCells thick_cells(const TreeView& tree, const Box& bounds, double slack);

/// A square on `plane` that covers all of it within `reach` of the origin, counter-clockwise seen from the front.
Corners square_on(const Plane& plane, double reach);

}  // namespace partita
