// Phong shading: normals at the corners of faces that meet at a gentle angle.
#pragma once

#include <span>

#include "light/scene.h"

namespace partita::quake {

struct Smoothing {
  /// In radians: the sharpest ridge and the sharpest valley that are smoothed. 0 for a flat face.
  double ridge = 0;
  double valley = 0;
  double group = 0;
};

/// Sets `corner_normals`. `smoothings` has an entry for each surface.
void smooth_normals(std::span<lighting::Surface> surfaces, std::span<const Smoothing> smoothings);

}  // namespace partita::quake
