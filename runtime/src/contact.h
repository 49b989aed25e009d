// One moving body against one convex polygon. The faces of a tree's solid cells are such polygons, with their edges.
#pragma once

#include <optional>

#include "partita/runtime/body.h"
#include "partita/runtime/ray.h"

namespace partita::detail {

/// A fragment, in local coordinates. Two corners are a wall, as tall as need be.
struct Obstacle {
  std::span<const Vec3f> corners;
  Plane plane;
};

/// A body may sink into an obstacle by `tolerance` before that is a hit, and start twice as deep before it is stuck.
/// So one that was left touching is never found stuck. A hit's fraction is still that of the first touch.
struct Mover {
  Body body;
  Vec3 from;
  Vec3 motion;
  double tolerance;
};

/// The hit has no fragment. One that is later than `limit` may be left out.
Hit box_contact(const Mover& mover, const Obstacle& obstacle, double limit) noexcept;
Hit round_contact(const Mover& mover, const Obstacle& obstacle, double limit) noexcept;

/// Motion along a normal that is under this share of the whole is rounding.
inline constexpr double kParallel = 1e-12;

}  // namespace partita::detail
