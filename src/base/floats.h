// Rounding doubles to what a file of floats will hold.
#pragma once

#include <algorithm>
#include <span>

#include "partita/runtime/math.h"

namespace partita {

/// GCC 12.2 drops a plain cast to float and back when it vectorises a pair of them.
inline Vec3 rounded_to_floats(Vec3 point) {
  const auto rounded = [](double value) {
    const volatile auto narrow = static_cast<float>(value);
    return double{narrow};
  };
  return {rounded(point.x), rounded(point.y), rounded(point.z)};
}

inline bool are_floats(std::span<const Vec3> points) {
  return std::ranges::all_of(points, [](Vec3 point) { return rounded_to_floats(point) == point; });
}

}  // namespace partita
