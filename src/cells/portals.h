// Portals: the convex polygons where two cells of a tree meet.
#pragma once

#include <span>
#include <vector>

#include "cells/cell_tree.h"

namespace partita {

/// What to take for a cell.
enum class Cells { kLeaves, kClusters };

/// Cuts polygons along a tree. What it returns lasts until its next call.
class PortalCutter {
 public:
  PortalCutter(const CellTree& tree, Cells cells);

  struct Piece {
    const Polygon* polygon;  ///< It faces from `back` to `front`.
    Slot front;
    Slot back;
  };

  /// The portals on one node's plane.
  std::span<const Piece> portals_of(Slot node);
  /// The pieces of a polygon on the border of the cell at `top`, with the cell below `top` that each has on `side`.
  std::span<const Piece> pieces_of(const Polygon& polygon, Slot top, Side side);

 private:
  const Polygon* section(Slot node);
  void sink(Piece piece, Side side, std::vector<Piece>& landed);

  const CellTree& tree_;
  Cells cells_;
  double slack_;
  Arena scratch_;
  std::vector<std::pair<const GridPlane*, Side>> bounds_;
  std::vector<Piece> waiting_;
  std::vector<Piece> half_done_;
  std::vector<Piece> done_;
};

}  // namespace partita
