// A texture at every size, halving down to one texel, so that a distant surface does not sparkle.
#pragma once

#include <cstdint>
#include <vector>

#include "partita/image.h"

namespace partita::draw {

struct Mipmap {
  Mipmap() = default;
  /// Throws `Error` if the texture is too large or `rgba` has the wrong length.
  explicit Mipmap(const Texture& texture);

  /// One of each for a level, largest first.
  std::vector<std::int32_t> widths;
  std::vector<std::int32_t> heights;
  std::vector<std::int32_t> starts;
  /// From the lowest byte: the square roots of linear red, green and blue, which are about as even to the eye as sRGB
  /// and take one multiplication to undo; then alpha.
  std::vector<std::int32_t> texels;
  bool translucent = false;
};

}  // namespace partita::draw
