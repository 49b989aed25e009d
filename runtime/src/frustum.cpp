#include "partita/runtime/frustum.h"

#include <bit>

namespace partita {

std::array<Plane, 5> perspective_frustum(Vec3 eye, Vec3 forward, Vec3 up, double vertical_fov, double aspect,
                                         double near_distance) noexcept {
  const Vec3 ahead = normalized(forward);
  const Vec3 right = normalized(cross(ahead, up));
  const Vec3 above = cross(right, ahead);
  const double half_height = std::tan(vertical_fov / 2);
  const double half_width = half_height * aspect;
  const auto side = [&](Vec3 inward, double slope) { return Plane::through(eye, normalized(inward + ahead * slope)); };
  return {Plane::through(eye + ahead * near_distance, ahead), side(right, half_width), side(-right, half_width),
          side(above, half_height), side(-above, half_height)};
}

Frustum::Frustum(std::span<const Plane> planes, Vec3 origin) noexcept : count_(std::min(planes.size(), kMaxPlanes)) {
  for (std::size_t i = 0; i < count_; ++i) {
    const double size = length(planes[i].normal);
    if (size > 0) planes_[i] = {normalized(planes[i].normal), planes[i].distance(origin) / size};
  }
}

template <class Reach>
bool Frustum::may_touch(Vec3 center, Reach reach_along, Mask& untested) const noexcept {
  for (Mask rest = untested; rest != 0; rest &= rest - 1) {
    const int index = std::countr_zero(rest);
    const Plane& plane = planes_[static_cast<std::size_t>(index)];
    const double distance = plane.distance(center);
    const double reach = reach_along(plane.normal);
    const double rounding = (std::abs(plane.offset) + reach) * 0x1p-40;
    if (distance + reach < -rounding) return false;
    if (distance - reach > 0) untested &= ~(Mask{1} << index);
  }
  return true;
}

bool Frustum::may_touch(const Boxf& box, Mask& untested) const noexcept {
  if (box.empty()) return false;
  const Vec3 half = (box.max.as<double>() - box.min.as<double>()) * 0.5;
  const auto reach = [half](Vec3 n) { return dot(half, Vec3{std::abs(n.x), std::abs(n.y), std::abs(n.z)}); };
  return may_touch(box.min.as<double>() + half, reach, untested);
}

bool Frustum::may_touch(const Spheref& sphere, Mask& untested) const noexcept {
  const auto reach = [&sphere](Vec3 /*normal*/) { return static_cast<double>(sphere.radius); };
  return sphere.radius >= 0 && may_touch(sphere.center.as<double>(), reach, untested);
}

}  // namespace partita
