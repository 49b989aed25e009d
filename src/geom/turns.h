// Points on a circle that are exactly symmetric, so that solids that should be flush are.
#pragma once

#include <numbers>

#include "partita/runtime/math.h"

namespace partita {

/// Of radius 1, at a share of a whole turn from the x axis.
inline Vec2 point_on_circle(double turns) {
  const double quarters = std::round(4 * turns);
  const double rest = (4 * turns - quarters) * std::numbers::pi / 2;
  Vec2 point{std::cos(rest), std::sin(rest)};
  const double left = quarters - 4 * std::floor(quarters / 4);
  for (int quarter = 0; quarter < left; ++quarter) point = {0 - point.y, point.x};
  return point;
}

}  // namespace partita
