// The doors of a tree as convex pieces, each grown by the margin of rounding so that no hairline is left round it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "geom/corners.h"
#include "partita/visibility.h"

namespace partita {

struct DoorPiece {
  std::uint32_t door = 0;
  Plane plane;
  Corners corners;
  /// They face inwards, round a thin slab that holds `corners`.
  std::vector<Plane> sides;
};

/// In the tree's local coordinates.
struct DoorShapes {
  std::vector<DoorRecord> records;
  std::string texts;
  std::vector<DoorPiece> pieces;
};

DoorShapes door_shapes(const TreeView& tree, std::span<const Door> doors);

}  // namespace partita
