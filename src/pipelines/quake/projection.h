// Where a face's texture lies.
#pragma once

#include <array>

#include "formats/quake/bsp.h"
#include "formats/quake/map.h"

namespace partita::quake {

/// `normal` is the face's, of length 1 and pointing outwards. The result is for the brush after it has moved by
/// `-shift`, and is finite and free of -0, so that equal axes have equal bytes. Axes that lie edge-on to the face, or
/// span no plane, give way to those of a Standard face with no offset, angle or scale.
[[nodiscard]] std::array<BspTexinfo::Axis, 2> texture_axes(const MapFace& face, Vec3 normal, Vec3 shift);

}  // namespace partita::quake
