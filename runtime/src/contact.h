// One moving body against one convex polygon. The faces of a tree's solid cells are such polygons, with their edges.
#pragma once

#include "partita/runtime/body.h"
#include "partita/runtime/ray.h"

namespace partita::detail {

/// Whether an edge crosses the x axis beyond the origin. A polygon holds the origin if an odd number of its edges do.
inline bool crosses_positive_x(Vec2 a, Vec2 b) { return (a.y > 0) != (b.y > 0) && (cross(a, b) > 0) == (b.y > 0); }

/// There must be at least two corners.
inline Boxf box_round(std::span<const Vec3f> corners) {
  // Most have at most four, and a loop's end would be hard to predict.
  Boxf box{corners[0], corners[0]};
  box.add(corners[1]);
  box.add(corners[std::min<std::size_t>(2, corners.size() - 1)]);
  box.add(corners.back());
  for (std::size_t i = 3; i + 1 < corners.size(); ++i) box.add(corners[i]);
  return box;
}

/// A fragment, in local coordinates. Two corners are a wall, as tall as need be.
struct Obstacle {
  std::span<const Vec3f> corners;
  Plane plane;

  /// By counting crossings, since rounding can leave a polygon not quite convex.
  [[nodiscard]] bool is_under(Vec3 point) const {
    const Vec3 foot = point - plane.normal * plane.distance(point);
    const int axis = dominant_axis(plane.normal);
    const auto flat = [&](Vec3f corner) {
      const Vec3 offset = corner.as<double>() - foot;
      return Vec2{offset[(axis + 1) % 3], offset[(axis + 2) % 3]};
    };
    bool is_inside = false;
    Vec2 a = flat(corners.back());
    for (const Vec3f corner : corners) {
      const Vec2 b = flat(corner);
      is_inside = is_inside != crosses_positive_x(a, b);
      a = b;
    }
    return is_inside;
  }
};

/// A body may sink into an obstacle by `tolerance` before that is a hit, and start twice as deep before it is stuck.
/// So one that was left touching is never found stuck. A hit's fraction is still that of the first touch.
struct Mover {
  Body body;
  Vec3 from;
  Vec3 motion;
  double tolerance;
};

/// The hit has no fragment. One that is later than `limit` may be left out. The `normal` of a start in solid is the
/// shortest move that frees the body.
Hit box_contact(const Mover& mover, const Obstacle& obstacle, double limit) noexcept;
Hit round_contact(const Mover& mover, const Obstacle& obstacle, double limit) noexcept;

/// That move for the face that a body has sunk deepest into; zero if there is none. The query must be valid.
Vec3 way_out(const TreeView& tree, const Body& body, Vec3 place, const RayOptions& options) noexcept;

/// Motion along a normal that is under this share of the whole is rounding.
inline constexpr double kParallel = 1e-12;

}  // namespace partita::detail
