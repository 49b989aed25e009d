// The faces of a stitched surface as triangles.
#pragma once

#include <array>
#include <vector>

#include "surface/stitch.h"

namespace partita {

struct SurfaceTriangle {
  std::array<std::uint32_t, 3> points;
  std::uint32_t source;  ///< As in `Surface::Face`; kNone for one that closes a slit.
};

/// Every corner of a face is used, and no triangle lies flat along an edge, where it would bring a T-junction back.
std::vector<SurfaceTriangle> triangles_of(const Surface& surface, std::int32_t tolerance);

/// Drops pairs of triangles that lie back to back, and adds some across each hole that is nowhere wider than `width`.
void close_slits(std::vector<SurfaceTriangle>& triangles, std::span<const Vec3> points, double width);

}  // namespace partita
