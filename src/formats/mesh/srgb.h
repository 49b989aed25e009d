// Vertex and face colours, which every format but glTF keeps as sRGB.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "partita/runtime/math.h"

namespace partita {

/// Red, green, blue and alpha as a file has them.
using StoredColor = std::array<double, 4>;

/// `full` is what the file writes for full brightness: 1 or 255.
inline Color from_srgb(const StoredColor& stored, double full) {
  const auto share = [&](double value) { return std::clamp(value / full, 0.0, 1.0); };
  const auto linear = [&](double value) {
    const double coded = share(value);
    return static_cast<float>(coded <= 0.04045 ? coded / 12.92 : std::pow((coded + 0.055) / 1.055, 2.4));
  };
  return {linear(stored[0]), linear(stored[1]), linear(stored[2]), static_cast<float>(share(stored[3]))};
}

/// From 0 to 1.
inline StoredColor to_srgb(Color color) {
  const auto coded = [](double linear) {
    return std::clamp(linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055, 0.0, 1.0);
  };
  return {coded(color.r), coded(color.g), coded(color.b), std::clamp<double>(color.a, 0, 1)};
}

}  // namespace partita
