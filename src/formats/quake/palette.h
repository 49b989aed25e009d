// The game's 256 colours, which a level does not hold.
#pragma once

#include <filesystem>
#include <string>

#include "partita/context.h"

namespace partita::quake {

/// 768 bytes of sRGB, from a palette.lmp or from the gfx/palette.lmp in a .pak. Throws `Error`.
[[nodiscard]] std::string read_palette(const std::filesystem::path& path);

/// The nearest in the folders above a level or in an id1 folder there. With none it warns, and gives greys.
[[nodiscard]] std::string find_palette(const std::filesystem::path& level, const Context& context);

}  // namespace partita::quake
