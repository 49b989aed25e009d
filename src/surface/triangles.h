// The faces of a stitched surface as triangles. They are convex, so any ear would be valid; the job here is to choose
// those that are no sliver, among corners that lie on one line only to within a tolerance.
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

/// Points of a surface, in order round a face or a hole.
using CornerRing = std::vector<std::uint32_t>;

/// Takes the corner at `ear` out of `outline`, and adds the triangle that it made with its neighbours.
void cut_ear(CornerRing& outline, std::size_t ear, std::uint32_t source, std::vector<SurfaceTriangle>& triangles);

}  // namespace partita
