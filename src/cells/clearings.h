// Clearings: convex spaces that no face stands in. Each is a leaf whose open sides were pushed out until they met
// something, so they overlap, and a ray crosses fewer of them than it would leaves.
#pragma once

#include <span>

#include "cells/convex_shape.h"
#include "cells/fragment_finder.h"
#include "cells/thick_cells.h"

namespace partita {

struct Clearings {
  /// The planes of each, which face inwards.
  std::vector<std::vector<Plane>> sides;
  /// For each cell, one that holds it; or kNone if it is solid.
  std::vector<std::uint32_t> of_cell;
};

/// A face may reach into a clearing by `slack`, which must be more than the cells' own.
Clearings find_clearings(const TreeView& tree, const FragmentFinder& finder, const ThickCells& cells, const Box& bounds,
                         double slack);

/// The part of a fragment that is in front of all the planes.
Corners part_within(std::span<const Vec3f> vertices, std::span<const Plane> planes);

}  // namespace partita
