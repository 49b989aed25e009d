// Separating axes: the polygon's normal, the box's axes, and each edge across each of those.
#include "along.h"
#include "contact.h"

namespace partita::detail {
namespace {

class AxisTrial {
 public:
  AxisTrial(const Mover& mover, double limit)
      : mover_(mover), limit_(limit), creep_(kParallel * dot(absolute(mover.motion), Vec3{1, 1, 1})) {}

  /// The obstacle spans `low` to `high` along `axis`, from the body's centre. Returns false if that keeps them apart.
  bool overlaps(Vec3 axis, double low, double high, bool is_face) {
    const double reach = dot(mover_.body.half, absolute(axis));
    // A body with no width to spare would drop through a seam.
    const double slop = std::min(mover_.tolerance, is_face ? reach / 2 : reach - 2 * mover_.tolerance);
    const double speed = dot(axis, mover_.motion);
    const bool is_ahead = low > -high;
    const double gap = (is_ahead ? low : -high) - reach;
    const double closing = is_ahead ? speed : -speed;
    if (gap >= -std::max(slop, 2 * slop)) {
      if (closing <= creep_ || gap - closing >= -slop || gap > closing * limit_ + mover_.tolerance) return false;
      is_stuck_ = false;
      if (const double touch = gap / closing; touch > first_touch_) {
        first_touch_ = touch;
        normal_ = is_ahead ? -axis : axis;
      }
    } else if (is_stuck_ && gap > widest_gap_) {
      widest_gap_ = gap;
      normal_ = is_ahead ? -axis : axis;
    }
    inside_.keep_within(low - reach + slop, high + reach - slop, 0, speed);
    return !inside_.empty();
  }

  /// Once every axis overlaps.
  [[nodiscard]] Hit result(const Plane& face) const {
    if (is_stuck_) return {HitKind::kStartSolid, kNone, 0, normal_ * -widest_gap_};
    const double fraction = std::max(first_touch_, 0.0);
    // A body that skims a floor meets the next piece of it side on, and must not take that for a wall.
    const double height = face.distance(mover_.from + mover_.motion * fraction);
    const Vec3 outward = height < 0 ? -face.normal : face.normal;
    const bool skims =
        std::abs(height) - mover_.body.reach(face.normal) >= -2 * mover_.tolerance && dot(outward, mover_.motion) < 0;
    return {HitKind::kHit, kNone, fraction, (skims ? outward : normal_) + Vec3{}};
  }

 private:
  const Mover& mover_;
  double limit_;
  double creep_;
  Stretch inside_;
  bool is_stuck_ = true;
  double first_touch_ = -Box::kFar;
  double widest_gap_ = -Box::kFar;
  Vec3 normal_;
};

}  // namespace

Hit box_contact(const Mover& mover, const Obstacle& obstacle, double limit) noexcept {
  AxisTrial trial(mover, limit);
  const double depth = -obstacle.plane.distance(mover.from);
  if (!trial.overlaps(obstacle.plane.normal, depth, depth, true)) return {};

  const Boxf box = box_round(obstacle.corners);
  const bool is_wall = obstacle.corners.size() == 2;
  for (int axis = 0; axis < (is_wall ? 2 : 3); ++axis) {
    Vec3 along;
    along[axis] = 1;
    if (!trial.overlaps(along, box.min[axis] - mover.from[axis], box.max[axis] - mover.from[axis], false)) return {};
  }
  if (is_wall) return trial.result(obstacle.plane);

  Vec3 last = obstacle.corners.back().as<double>();
  for (const Vec3f corner : obstacle.corners) {
    const Vec3 edge = corner.as<double>() - last;
    last = corner.as<double>();
    for (const Vec3 across : {Vec3{0, edge.z, -edge.y}, Vec3{-edge.z, 0, edge.x}, Vec3{edge.y, -edge.x, 0}}) {
      // Along one of the box's axes, it has been tried.
      if (across.x * across.y == 0 && across.y * across.z == 0 && across.z * across.x == 0) continue;
      const Vec3 axis = across * (1 / length(across));
      double low = Box::kFar;
      double high = -Box::kFar;
      for (const Vec3f other : obstacle.corners) {
        low = std::min(low, dot(axis, other.as<double>() - mover.from));
        high = std::max(high, dot(axis, other.as<double>() - mover.from));
      }
      if (!trial.overlaps(axis, low, high, false)) return {};
    }
  }
  return trial.result(obstacle.plane);
}

}  // namespace partita::detail
