// One colour to stand for a whole texture.
#pragma once

#include <cstdint>
#include <span>

#include "partita/runtime/math.h"

namespace partita::draw {

struct MeanColor {
  /// From 0 to 255, of what can be seen.
  Vec3 srgb;
  /// From 0 to 1.
  double alpha = 0;
};

/// `rgba` has four bytes a pixel. All is zero if nothing can be seen.
inline MeanColor mean_color(std::span<const std::uint8_t> rgba) {
  Vector3<std::uint64_t> sum;
  std::uint64_t weight = 0;
  for (std::size_t i = 0; i < rgba.size(); i += 4) {
    const std::uint64_t alpha = rgba[i + 3];
    for (int channel = 0; channel < 3; ++channel) sum[channel] += rgba[i + channel] * alpha;
    weight += alpha;
  }
  if (weight == 0) return {};
  const auto mean = [&](std::uint64_t total) { return static_cast<double>(total) / static_cast<double>(weight); };
  return {{mean(sum.x), mean(sum.y), mean(sum.z)},
          4 * static_cast<double>(weight) / 255 / static_cast<double>(rgba.size())};
}

}  // namespace partita::draw
