// Lighting a level that is in memory.
#pragma once

#include "formats/quake/face_keys.h"
#include "partita/quake_light.h"

namespace partita::quake {

struct AddedLight {
  LightResult result;
  /// The file, if the level needs one.
  std::optional<std::string> lit;
};

/// `path` is for messages, and for finding the palette.
AddedLight add_light(const std::filesystem::path& path, Bsp& bsp, const FaceKeys& keys, const LightOptions& options,
                     const Context& context);

}  // namespace partita::quake
