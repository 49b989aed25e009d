// PNG files for materials.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "partita/image.h"
#include "partita/runtime/records.h"

namespace partita {

/// Three sRGB bytes and an alpha.
using Rgba = std::array<std::uint8_t, 4>;

/// `pixels` has a place in `colors` for each, row by row from the top.
[[nodiscard]] std::string encode_indexed_png(std::uint32_t width, std::uint32_t height, std::string_view pixels,
                                             std::span<const Rgba> colors);

/// None if the file is damaged, or has over kMaxTexels.
[[nodiscard]] std::optional<Texture> decode_png(std::string_view bytes);

/// What suits the image's alpha. None in the same cases.
[[nodiscard]] std::optional<AlphaMode> opacity_of_png(std::string_view bytes);

}  // namespace partita
