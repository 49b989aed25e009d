// Closing the holes that rounding leaves in a surface of triangles, and dropping its unwanted shells.
#pragma once

#include "surface/triangles.h"

namespace partita {

/// Drops pairs of triangles that lie back to back, and adds some across each hole that is nowhere wider than `width`.
/// Returns whether that leaves none open.
bool close_slits(std::vector<SurfaceTriangle>& triangles, std::span<const Vec3> points, double width);

/// Drops each patch of which next to nothing, by area, has a source that `is_wanted`. Patches end at edges of more than
/// two triangles, so shells that touch along an edge are judged apart.
void drop_patches(std::vector<SurfaceTriangle>& triangles, std::span<const Vec3> points,
                  const std::vector<bool>& is_wanted);

}  // namespace partita
