// The game's 256 colours, which a level does not hold.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "partita/context.h"

namespace partita::quake {

/// 768 bytes of sRGB, from a palette.lmp or from the gfx/palette.lmp in a .pak. Throws `Error`.
[[nodiscard]] std::string read_palette(const std::filesystem::path& path);

/// The nearest in the folders above a level or in an id1 folder there. With none it warns, and gives greys.
[[nodiscard]] std::string find_palette(const std::filesystem::path& level, const Context& context);

/// Three sRGB bytes and an alpha for each of `pixels`. If `has_holes`, the last colour is clear.
[[nodiscard]] std::vector<std::uint8_t> rgba_of(std::string_view pixels, std::string_view palette, bool has_holes);

}  // namespace partita::quake
