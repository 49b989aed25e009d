// Exact lines in the engines' own 16.16 numbers, and the points where two of them meet.
#pragma once

#include <cstdint>
#include <cstdlib>

#include "formats/doom/map.h"
#include "geom/plane.h"

namespace partita::doom {

inline constexpr std::int32_t kFixedUnit = 1 << 16;

struct FixedPoint {
  std::int32_t x = 0;
  std::int32_t y = 0;

  static FixedPoint of(Point at) {
    return {static_cast<std::int32_t>(at.x * kFixedUnit), static_cast<std::int32_t>(at.y * kFixedUnit)};
  }
  [[nodiscard]] Point in_units() const { return {x * (1.0 / kFixedUnit), y * (1.0 / kFixedUnit)}; }
  [[nodiscard]] bool is_whole() const { return (x | y) % kFixedUnit == 0; }
  bool operator==(const FixedPoint&) const = default;
};

struct Divider;

/// A point on some line, its carrier. Cuts always meet the original lines, so no error builds up.
struct CutPoint {
  FixedPoint at;
  /// Null if `at` is exact. Otherwise `at` is rounded, and the point is where this crosses the carrier.
  const Divider* cutter = nullptr;
};

/// A directed line. Its front is to the right.
struct Divider {
  FixedPoint from;
  std::int64_t dx = 0;
  std::int64_t dy = 0;

  static Divider through(FixedPoint a, FixedPoint b) { return {a, std::int64_t{b.x} - a.x, std::int64_t{b.y} - a.y}; }
  [[nodiscard]] FixedPoint to() const {
    return {static_cast<std::int32_t>(from.x + dx), static_cast<std::int32_t>(from.y + dy)};
  }
  [[nodiscard]] Divider reversed() const { return {to(), -dx, -dy}; }

  /// Positive in front.
  [[nodiscard]] Int128 height_of(FixedPoint point) const {
    return Int128{dy} * (std::int64_t{point.x} - from.x) - Int128{dx} * (std::int64_t{point.y} - from.y);
  }

  /// Grows along the line, even for rounded points of it.
  [[nodiscard]] std::int64_t progress_of(FixedPoint point) const {
    return std::int64_t{sign_of(dx)} * point.x + std::int64_t{sign_of(dy)} * point.y;
  }

  [[nodiscard]] bool runs_as(const Divider& other) const { return Int128{dx} * other.dx + Int128{dy} * other.dy > 0; }
  [[nodiscard]] bool is_parallel_to(const Divider& other) const {
    return Int128{dx} * other.dy == Int128{dy} * other.dx;
  }
  [[nodiscard]] bool holds(const Divider& other) const { return is_parallel_to(other) && height_of(other.from) == 0; }

  /// The upright plane on this line.
  [[nodiscard]] PlaneEquation plane() const { return PlaneEquation::through({from.x, from.y, 0}, {dy, -dx, 0}); }

  [[nodiscard, gnu::noinline]] Side side_of_meeting(const Divider& a, const Divider& b) const {
    if (holds(a) || holds(b)) return Side::kOn;
    return Meeting(a.plane(), b.plane(), {0, {0, 0, 1}}).side_of(plane());
  }

  [[nodiscard, gnu::always_inline]] Side side_of(const CutPoint& point, const Divider& carrier) const {
    const Int128 height = height_of(point.at);
    if (point.cutter != nullptr) [[unlikely]] {
      const std::int64_t doubt = std::abs(dx) + std::abs(dy);
      if (height <= doubt && height >= -doubt) return side_of_meeting(carrier, *point.cutter);
    }
    return side_of_sign(sign_of(height));
  }

  /// Where this crosses `carrier`, which must be within the range of a map. Any two lines through one point give the
  /// same `at`.
  [[nodiscard]] CutPoint cut(const Divider& carrier) const {
    const Int128 slope = Int128{dx} * carrier.dy - Int128{dy} * carrier.dx;
    const Int128 divisor = slope * sign_of(slope);
    const Int128 height = height_of(carrier.from) * sign_of(slope);
    bool is_exact = true;
    const auto nearest = [&](std::int32_t start, std::int64_t step) {
      if (step == 0) return start;
      const Int128 way = height * step;
      Int128 steps = way / divisor;
      const Int128 twice_rest = 2 * (way - steps * divisor);
      is_exact &= twice_rest == 0;
      steps += (twice_rest >= divisor ? 1 : 0) - (twice_rest < -divisor ? 1 : 0);
      return static_cast<std::int32_t>(start + steps);
    };
    const FixedPoint at{nearest(carrier.from.x, carrier.dx), nearest(carrier.from.y, carrier.dy)};
    return {at, is_exact ? nullptr : this};
  }
};

inline Divider divider_of(const Map& map, const Linedef& line) {
  return Divider::through(FixedPoint::of(map.vertices[line.vertices[0]]),
                          FixedPoint::of(map.vertices[line.vertices[1]]));
}

}  // namespace partita::doom
