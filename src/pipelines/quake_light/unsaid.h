// What a level's tree tells of things that its faces and keys leave out.
#pragma once

#include "cells/convex_shape.h"
#include "formats/quake/face_keys.h"
#include "pipelines/quake_light/level_space.h"

namespace partita::quake {

/// For a level that kept no keys. A face with the same open space on both sides must be illusionary detail. That casts
/// no shadow unless it asks to, as leaves and grilles tend to; those are drawn from both sides.
FaceKeys guess_face_keys(const Bsp& bsp, const LevelSpace& space);

std::vector<ConvexShape::Face> sides_of_solid_leaves(const Bsp& bsp, std::uint32_t model);

}  // namespace partita::quake
