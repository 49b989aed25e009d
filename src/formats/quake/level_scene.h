// A compiled level with its textures, its light and a camera.
#pragma once

#include "formats/quake/level_mesh.h"
#include "partita/quake_level.h"

namespace partita::quake {

/// `level_scene`, for a level in memory. `path` is the level's, or that of the map that it was compiled from.
LevelScene scene_of_level(const std::filesystem::path& path, const Bsp& bsp, const std::filesystem::path& palette,
                          const Context& context, bool with_light, std::vector<PlacedFace>& placed);

}  // namespace partita::quake
