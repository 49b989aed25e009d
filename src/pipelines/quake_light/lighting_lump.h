// Lightmaps as a level stores them.
#pragma once

#include "light/lightmap.h"
#include "pipelines/quake_light/lit_level.h"

namespace partita::quake {

/// Sets the lighting lump of `bsp`, which is the level's, and each face's styles and offset. Returns the same lump with
/// three bytes for each luxel.
std::vector<std::uint8_t> store_lightmaps(const LitLevel& level, std::vector<lighting::Lightmap> lightmaps, Bsp& bsp);

}  // namespace partita::quake
