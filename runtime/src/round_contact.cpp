// The distance from a moving line to a convex polygon is a convex function of time. Newton's method, from the start,
// therefore never passes the first contact, and knows when there is none.
#include "along.h"
#include "contact.h"

namespace partita::detail {
namespace {

/// From the nearest point of an edge to the nearest of the line from `start` along `axis`.
Vec3 gap_between(Vec3 corner, Vec3 edge, Vec3 start, Vec3 axis) {
  const auto share_of = [](double part, double whole) { return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0; };
  const Vec3 apart = start - corner;
  const Vec3 across = cross(edge, axis);
  double on_axis = share_of(dot(cross(apart, edge), across), dot(across, across));
  const double on_edge = share_of(dot(apart + axis * on_axis, edge), dot(edge, edge));
  on_axis = share_of(dot(edge * on_edge - apart, axis), dot(axis, axis));
  return apart + axis * on_axis - edge * on_edge;
}

/// From the nearest point of the polygon to the nearest of a round body's line. Zero if they cross.
Vec3 gap_from(const Obstacle& obstacle, Vec3 center, Vec3 half) {
  const double middle = obstacle.plane.distance(center);
  const double tilt = dot(obstacle.plane.normal, half);
  const double lowest = tilt == 0 ? 0 : std::clamp(-middle / tilt, -1.0, 1.0);
  if (obstacle.is_under(center + half * lowest))
    return std::abs(lowest) < 1 && tilt != 0 ? Vec3{} : obstacle.plane.normal * (middle + tilt * lowest);

  Vec3 least{Boxf::kFar, 0, 0};
  Vec3 last = obstacle.corners.back().as<double>();
  for (const Vec3f corner : obstacle.corners) {
    const Vec3 gap = gap_between(last, corner.as<double>() - last, center - half, half * 2);
    if (dot(gap, gap) < dot(least, least)) least = gap;
    last = corner.as<double>();
  }
  return least;
}

/// Advances until the distance is `wanted`. Returns false if it never is, by `limit`.
bool close_in(const Mover& mover, const Obstacle& obstacle, double wanted, double limit, double& time, Vec3& gap) {
  constexpr int kMostSteps = 48;
  for (int step = 0; step < kMostSteps; ++step) {
    const double distance = length(gap);
    const double closing = -dot(gap, mover.motion) / distance;
    if (!(closing > kParallel * length(mover.motion))) return false;
    if (distance - wanted <= mover.tolerance / 1024) return true;
    time += (distance - wanted) / closing;
    if (time > limit) return false;
    gap = gap_from(obstacle, mover.from + mover.motion * time, mover.body.half);
  }
  return true;
}

}  // namespace

Hit round_contact(const Mover& mover, const Obstacle& obstacle, double limit) noexcept {
  const double radius = std::max(mover.body.radius, 3 * mover.tolerance);
  const double reach = std::abs(dot(mover.body.half, obstacle.plane.normal)) + radius;
  Stretch near{0, limit};
  near.keep_within(-reach, reach, obstacle.plane.distance(mover.from), dot(obstacle.plane.normal, mover.motion));
  if (near.empty()) return {};
  const Boxf box = box_round(obstacle.corners);
  const Vec3 half = absolute(mover.body.half);
  near.keep_within(Box{box.min.as<double>() - half, box.max.as<double>() + half}.grown(radius), mover.from,
                   mover.motion);
  if (near.empty()) return {};

  double time = near.enter;
  Vec3 gap = gap_from(obstacle, mover.from + mover.motion * time, mover.body.half);
  if (time == 0 && length(gap) < radius - 2 * mover.tolerance)
    return {HitKind::kStartSolid, kNone, 0,
            gap == Vec3{} ? obstacle.plane.normal * (2 * reach) : normalized(gap) * radius - gap};
  if (!close_in(mover, obstacle, radius, limit, time, gap)) return {};
  const Hit touch{HitKind::kHit, kNone, time, normalized(gap) + Vec3{}};
  return close_in(mover, obstacle, radius - mover.tolerance, 1, time, gap) ? touch : Hit{};
}

}  // namespace partita::detail
