#include "geom/plane.h"

#include <cassert>
#include <cmath>
#include <cstdlib>

namespace partita {
namespace {

Vector3<Int128> wide_cross(GridVector a, GridVector b) { return cross(a.as<Int128>(), b.as<Int128>()); }

}  // namespace

GridPlane::GridPlane(const PlaneEquation& equation) : exact(equation) {
  // Dividing by the largest part first removes whatever factor the equation was written with.
  const GridVector& normal = equation.normal;
  const std::int64_t largest = std::max({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)});
  assert(largest > 0 && largest <= std::int64_t{1} << 55);
  const auto scale = static_cast<double>(largest);
  const Vec3 rounded = normal.as<double>();
  const Vec3 ratio{rounded.x / scale, rounded.y / scale, rounded.z / scale};
  const auto whole = static_cast<std::int64_t>(equation.offset / largest);
  const auto rest = static_cast<std::int64_t>(equation.offset - Int128{whole} * largest);
  const double shrink = 1 / length(ratio);
  unit = {ratio * shrink, (static_cast<double>(whole) + static_cast<double>(rest) / scale) * shrink};
}

GridPlane GridPlane::across_axis(int axis, std::int32_t position) {
  GridPlane plane;
  plane.exact.normal[axis] = 1;
  plane.exact.offset = -position;
  plane.unit.normal[axis] = 1;
  plane.unit.offset = -position;
  plane.axis_ = axis;
  plane.position_ = position;
  return plane;
}

GridPlane GridPlane::nearest_to(const Plane& plane) {
  // Scaling by a power of two keeps a plane with short numbers exact.
  const double scale = std::ldexp(1.0, 49 - std::ilogb(plane.normal[dominant_axis(plane.normal)]));
  const Vec3 normal = plane.normal * scale;
  return GridPlane(PlaneEquation{static_cast<Int128>(std::round(plane.offset * scale)),
                                 {std::llround(normal.x), std::llround(normal.y), std::llround(normal.z)}});
}

bool GridPlane::coincides_with(const GridPlane& other) const {
  if (this == &other) return true;
  if (wide_cross(exact.normal, other.exact.normal) != Vector3<Int128>{}) return false;
  const int axis = dominant_axis(exact.normal);
  return (Int256::product(exact.offset, other.exact.normal[axis]) +
          Int256::product(other.exact.offset, -exact.normal[axis]))
             .sign() == 0;
}

Meeting::Meeting(const PlaneEquation& a, const PlaneEquation& b, const PlaneEquation& c) {
  const Vector3<Int128> bc = wide_cross(b.normal, c.normal);
  const Vector3<Int128> ca = wide_cross(c.normal, a.normal);
  const Vector3<Int128> ab = wide_cross(a.normal, b.normal);
  for (int axis = 0; axis < 3; ++axis) {
    numerator_[axis] = Int256::product(bc[axis], -a.offset) + Int256::product(ca[axis], -b.offset) +
                       Int256::product(ab[axis], -c.offset);
    denominator_ = denominator_ + Int256::product(bc[axis], a.normal[axis]);
  }
  assert(denominator_.sign() != 0);
}

Side Meeting::side_of(const PlaneEquation& plane) const {
  const Int256 value = numerator_.x * plane.normal.x + numerator_.y * plane.normal.y + numerator_.z * plane.normal.z +
                       denominator_ * plane.offset;
  return side_of_sign(value.sign() * denominator_.sign());
}

Vec3 Meeting::position() const {
  const double weight = denominator_.to_double();
  return {numerator_.x.to_double() / weight, numerator_.y.to_double() / weight, numerator_.z.to_double() / weight};
}

}  // namespace partita
