// Vertex and face colours, which every format but glTF keeps as sRGB.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "base/srgb.h"
#include "partita/runtime/math.h"

namespace partita {

/// Red, green, blue and alpha as a file has them.
using StoredColor = std::array<double, 4>;

/// Full in each channel, on any scale: what stands for a colour or an alpha that the file leaves out.
inline constexpr StoredColor kNoColor{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};

/// `full` is what the file writes for full brightness: 1 or 255.
inline Color from_srgb(const StoredColor& stored, double full) {
  const auto share = [&](double value) { return std::clamp(value / full, 0.0, 1.0); };
  const auto linear = [&](double value) { return static_cast<float>(linear_from_srgb(share(value))); };
  return {linear(stored[0]), linear(stored[1]), linear(stored[2]), static_cast<float>(share(stored[3]))};
}

/// For formats that do not say their scale: it is 255 if any of the colours needs that.
inline std::vector<Color> from_srgb(std::span<const StoredColor> stored) {
  const bool are_bytes = std::ranges::any_of(stored, [](const StoredColor& color) {
    return std::ranges::any_of(color, [](double value) { return value >= 2 && std::isfinite(value); });
  });
  std::vector<Color> colors(stored.size());
  parallel_each(stored.size(), 16384, [&](std::size_t i) { colors[i] = from_srgb(stored[i], are_bytes ? 255 : 1); });
  return colors;
}

/// From 0 to 1.
inline StoredColor to_srgb(Color color) {
  const auto coded = [](double linear) { return std::clamp(srgb_from_linear(linear), 0.0, 1.0); };
  return {coded(color.r), coded(color.g), coded(color.b), std::clamp<double>(color.a, 0, 1)};
}

}  // namespace partita
