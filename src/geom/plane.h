// Exact planes on the grid, and the points where three of them meet.
// Bernstein and Fussell 2009; Nehring-Wirxel, Trettner and Kobbelt 2021.
#pragma once

#include <cstdint>

#include "geom/grid.h"
#include "geom/int256.h"
#include "partita/tracer.h"

namespace partita {

using GridVector = Vector3<std::int64_t>;

constexpr Side operator|(Side a, Side b) {
  return static_cast<Side>(static_cast<std::uint8_t>(a) | static_cast<std::uint8_t>(b));
}

constexpr Side side_of_sign(int sign) { return static_cast<Side>((sign > 0 ? 1 : 0) | (sign < 0 ? 2 : 0)); }

template <class T>
struct BothSides {
  T front;
  T back;
};

/// Twice the area, along the normal. Zero if the points are on one line.
constexpr GridVector triangle_normal(GridPoint a, GridPoint b, GridPoint c) {
  return cross((b - a).as<std::int64_t>(), (c - a).as<std::int64_t>());
}

constexpr Int128 wide_dot(GridVector a, GridVector b) {
  return Int128{a.x} * b.x + Int128{a.y} * b.y + Int128{a.z} * b.z;
}

/// The points where dot(normal, p) + offset is 0. Each part of `normal` is at most 2^55 in size, and the plane passes
/// through the grid's cube.
struct PlaneEquation {
  Int128 offset = 0;
  GridVector normal;

  static constexpr PlaneEquation through(GridPoint point, GridVector normal) {
    return {-wide_dot(normal, point.as<std::int64_t>()), normal};
  }

  [[nodiscard]] constexpr Int128 value_at(GridPoint point) const {
    return wide_dot(normal, point.as<std::int64_t>()) + offset;
  }
  [[nodiscard]] constexpr Side side_of(GridPoint point) const { return side_of_sign(sign_of(value_at(point))); }
};

/// An exact plane beside its rounded form, which answers all but the closest calls.
struct GridPlane {
  /// `equation` must have a normal.
  explicit GridPlane(const PlaneEquation& equation);

  /// Counter-clockwise seen from the front, and not on one line.
  static GridPlane through(GridPoint a, GridPoint b, GridPoint c) {
    return GridPlane(PlaneEquation::through(a, triangle_normal(a, b, c)));
  }

  /// Faces towards higher values of `axis`.
  static GridPlane across_axis(int axis, std::int32_t position);

  /// The grid plane nearest to one given in grid steps, which must pass through the grid's cube.
  static GridPlane nearest_to(const Plane& plane);

  [[nodiscard]] bool faces_as(const GridPlane& other) const { return dot(unit.normal, other.unit.normal) > 0; }

  [[nodiscard]] GridPlane flipped() const {
    GridPlane other = *this;
    other.unit = unit.flipped();
    other.exact = {-exact.offset, -exact.normal};
    return other;
  }

  /// For a plane made by `across_axis`, or the flip of one: its axis. Else kSlanted.
  [[nodiscard]] int axis() const { return axis_; }
  /// Where such a plane crosses its axis.
  [[nodiscard]] std::int32_t position() const { return position_; }
  static constexpr int kSlanted = -1;

  /// Exact. The two may face either way.
  [[nodiscard]] bool coincides_with(const GridPlane& other) const;

  /// In grid steps, with a normal of length 1. Every equation of one plane rounds to the same bits here, unless its
  /// normal needs more than 53 bits.
  Plane unit;
  PlaneEquation exact;

 private:
  GridPlane() = default;

  int axis_ = kSlanted;
  std::int32_t position_ = 0;
};

/// Where three planes meet, as exact ratios. They must meet in one point.
class Meeting {
 public:
  Meeting(const PlaneEquation& a, const PlaneEquation& b, const PlaneEquation& c);

  [[nodiscard]] Side side_of(const PlaneEquation& plane) const;
  /// In grid steps, to within a few units in the last place.
  [[nodiscard]] Vec3 position() const;

 private:
  Vector3<Int256> numerator_;
  Int256 denominator_;
};

}  // namespace partita
