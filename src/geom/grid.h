// The integer grid that input is snapped to, once.
#pragma once

#include <cstdint>

#include "base/decimal.h"
#include "partita/runtime/math.h"

namespace partita {

using GridPoint = Vector3<std::int32_t>;
using GridBox = BasicBox<std::int32_t>;

/// Every grid coordinate is smaller than this in size. It keeps the largest predicate within 256 bits.
inline constexpr std::int32_t kGridLimit = 1 << 26;

constexpr GridPoint round_to_integers(Vec3 point) {
  return Vec3{round_to_integer(point.x), round_to_integer(point.y), round_to_integer(point.z)}.as<std::int32_t>();
}

constexpr GridBox cube_round(GridPoint center, std::int32_t reach) { return GridBox{center, center}.grown(reach); }

/// In grid steps: how far from flat snapping can make a face.
inline constexpr double kSnappedBend = 4;

/// How a plane is seen along its dominant axis, from the front: what runs counter-clockwise on it still does so.
struct FlatAxes {
  template <class T>
  explicit constexpr FlatAxes(Vector3<T> normal)
      : depth(dominant_axis(normal)), right((depth + (normal[depth] > 0 ? 1 : 2)) % 3), up(3 - depth - right) {}

  int depth;
  int right;
  int up;
};

class Grid {
 public:
  /// The finest grid that holds `box`. Its step is a power of two and its origin a round multiple of that, so whole
  /// numbers stay exact. Throws `Error` for a box too large or too small for single-precision output.
  explicit Grid(const Box& box);

  [[nodiscard]] Vec3 origin() const { return origin_; }
  [[nodiscard]] double step() const { return step_; }

  [[nodiscard]] Vec3 to_steps(Vec3 point) const { return (point - origin_) * steps_per_unit_; }
  [[nodiscard]] GridPoint snap(Vec3 point) const { return round_to_integers(to_steps(point)); }
  [[nodiscard]] Vec3 to_world(Vec3 steps) const { return origin_ + steps * step_; }

 private:
  Vec3 origin_;
  double step_ = 1;
  double steps_per_unit_ = 1;
};

/// The point that a GLB's floats are from: the origin, unless the box is farther from that than its own size.
Vec3 pivot_for_floats(const Box& box);

}  // namespace partita
