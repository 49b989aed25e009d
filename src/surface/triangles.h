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
/// Returns whether that leaves none open.
bool close_slits(std::vector<SurfaceTriangle>& triangles, std::span<const Vec3> points, double width);

/// Drops each patch of which next to nothing, by area, has a source that `is_wanted`. Patches end at edges of more than
/// two triangles, so shells that touch along an edge are judged apart.
void drop_patches(std::vector<SurfaceTriangle>& triangles, std::span<const Vec3> points,
                  const std::vector<bool>& is_wanted);

}  // namespace partita
