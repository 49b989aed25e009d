#include "draw/mipmap.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/srgb.h"
#include "partita/error.h"

namespace partita::draw {
namespace {

std::uint32_t byte_of(std::uint32_t texel, int channel) { return (texel >> (8 * channel)) & 255; }

/// Colours count by their alpha, so that the colour of a hole does not bleed into its rim.
std::int32_t mean_texel(const std::int32_t* level, std::int64_t width, std::array<std::int64_t, 2> columns,
                        std::array<std::int64_t, 2> rows) {
  std::array<std::uint32_t, 3> sums{};
  std::uint32_t alpha = 0;
  std::uint32_t count = 0;
  for (std::int64_t y = rows[0]; y < rows[1]; ++y) {
    for (std::int64_t x = columns[0]; x < columns[1]; ++x, ++count) {
      const std::uint32_t texel = level[y * width + x];
      for (int i = 0; i < 3; ++i) sums[i] += byte_of(texel, i) * byte_of(texel, i) * byte_of(texel, 3);
      alpha += byte_of(texel, 3);
    }
  }
  if (alpha == 0) return 0;
  std::uint32_t mean = (alpha + count / 2) / count << 24;
  for (int i = 0; i < 3; ++i) mean |= std::lrint(std::sqrt(static_cast<double>(sums[i]) / alpha)) << (8 * i);
  return static_cast<std::int32_t>(mean);
}

}  // namespace

Mipmap::Mipmap(const Texture& texture) {
  const std::uint64_t count = std::uint64_t{texture.width} * texture.height;
  if (count > kMaxTexels || texture.rgba.size() != count * 4) {
    throw Error(
        fmt::format("cannot draw a texture of {}x{} pixels and {} bytes; it needs 4 a pixel, and may have {} pixels",
                    texture.width, texture.height, texture.rgba.size(), kMaxTexels));
  }
  if (count == 0) return;
  std::array<std::uint32_t, 256> roots{};
  for (int i = 0; i < 256; ++i) roots[i] = std::lround(255 * std::sqrt(linear_from_srgb(i / 255.0)));
  texels.reserve(count + count / 2);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint8_t* const pixel = &texture.rgba[4 * i];
    texels.push_back(static_cast<std::int32_t>(roots[pixel[0]] | roots[pixel[1]] << 8 | roots[pixel[2]] << 16 |
                                               std::uint32_t{pixel[3]} << 24));
    translucent |= pixel[3] < 255;
  }

  widths = {static_cast<std::int32_t>(texture.width)};
  heights = {static_cast<std::int32_t>(texture.height)};
  starts = {0};
  while (widths.back() > 1 || heights.back() > 1) {
    const std::int64_t width = widths.back();
    const std::int64_t height = heights.back();
    const std::size_t start = starts.back();
    const std::int64_t across = widths.emplace_back(std::max(1, widths.back() / 2));
    const std::int64_t down = heights.emplace_back(std::max(1, heights.back() / 2));
    starts.push_back(static_cast<std::int32_t>(texels.size()));
    // The last texel of an odd side takes three.
    for (std::int64_t y = 0; y < down; ++y) {
      for (std::int64_t x = 0; x < across; ++x) {
        texels.push_back(mean_texel(&texels[start], width, {2 * x, x + 1 < across ? 2 * x + 2 : width},
                                    {2 * y, y + 1 < down ? 2 * y + 2 : height}));
      }
    }
  }
}

}  // namespace partita::draw
