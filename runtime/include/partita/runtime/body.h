// The shapes that can be moved through a tree, or looked into.
#pragma once

#include "partita/runtime/math.h"

namespace partita {

/// A convex shape about its centre. No size may be negative, and any may be 0.
struct Body {
  /// Half the size of a box, or half the line between the centres of a round body's two ends.
  Vec3 half{};
  double radius = 0;
  bool is_round = false;

  /// Its sides are along the axes.
  static constexpr Body box(Vec3 half_sizes) { return {half_sizes, 0, false}; }
  static constexpr Body sphere(double radius) { return {{}, radius, true}; }
  static constexpr Body capsule(Vec3 half_axis, double radius) { return {half_axis, radius, true}; }

  /// How far it reaches from its centre along a direction of length 1.
  [[nodiscard]] double reach(Vec3 direction) const {
    return is_round ? std::abs(dot(half, direction)) + radius : dot(half, absolute(direction));
  }

  /// From its centre, the middle of the part that reaches that far.
  [[nodiscard]] Vec3 farthest_along(Vec3 direction) const {
    const auto sign = [](double value) { return value > 0 ? 1.0 : value < 0 ? -1.0 : 0.0; };
    if (is_round) return half * sign(dot(half, direction)) + direction * radius;
    return {half.x * sign(direction.x), half.y * sign(direction.y), half.z * sign(direction.z)};
  }
};

}  // namespace partita
