// A compiled level's light as one atlas, as it is when the level starts.
#pragma once

#include "formats/quake/level_mesh.h"
#include "partita/context.h"
#include "partita/lightmaps.h"
#include "partita/quake_level.h"

namespace partita::quake {

/// What a luxel of 255 multiplies a linear colour by. Engines double the light, and then the sRGB colour is scaled.
inline constexpr float kBrightestLuxel = 4.9F;

/// With an entry for each of `faces`. The colours come from a .lit beside `path`, if that is not empty, or else from
/// the level.
Lightmaps level_lightmaps(const std::filesystem::path& path, const Bsp& bsp, std::span<const Entity> entities,
                          std::span<const PlacedFace> faces, const Context& context);

}  // namespace partita::quake
