#include "csg/spots.h"

namespace partita::csg {
namespace {

/// Within two units in the last place, and with no call to a library.
double rounded(Int128 value) {
  const auto low = static_cast<std::int64_t>(value);
  return static_cast<double>(static_cast<std::int64_t>((value - low) >> 64)) * 0x1p64 + static_cast<double>(low);
}

}  // namespace

Line Line::through(GridPoint point, GridVector normal) {
  const Vec3 way = normal.as<double>();
  return {PlaneEquation::through(point, normal),
          Plane::through(point.as<double>(), way * (1 / dot(absolute(way), Vec3{1, 1, 1})))};
}

Line Line::along(GridPoint from, GridPoint to, GridVector support) {
  GridVector up;
  up[dominant_axis(support)] = sign_of(support[dominant_axis(support)]);
  Line line = through(from, cross((to - from).as<std::int64_t>(), up));
  line.from = from;
  line.to = to;
  return line;
}

Spot FacePlane::on_edge(GridPoint from, GridPoint to, const Line& line) const {
  const Int128 start = line.exact.value_at(from);
  const Int128 end = line.exact.value_at(to);
  if (start == 0 || end == 0) return at(start == 0 ? from : to);
  const Vec3 rough = from.as<double>() + (to - from).as<double>() * (rounded(start) / rounded(start - end));
  return with_fine({rough, {}, &line, nullptr, from, to});
}

Spot FacePlane::meeting(const Line& a, const Line& b) const {
  if (b.from != b.to) return on_edge(b.from, b.to, a);
  if (a.from != a.to) return on_edge(a.from, a.to, b);
  return with_fine({Meeting(support_.exact, a.exact, b.exact).position(), {}, &a, &b});
}

Spot FacePlane::with_fine(Spot spot) const {
  constexpr double kError = kRoughness / 4;
  if (round_finely(spot.rough, kError, spot.fine)) [[likely]]
    return spot;
  for (int axis = 0; axis < 3; ++axis) {
    const double below = std::floor(spot.rough[axis] * kFinePerStep);
    if (std::abs(spot.rough[axis] * kFinePerStep - below - 0.5) > 2 * kError * kFinePerStep) continue;
    PlaneEquation half_way{-2 * static_cast<std::int64_t>(below) - 1, {}};
    half_way.normal[axis] = static_cast<std::int64_t>(2 * kFinePerStep);
    spot.fine[axis] = below + (exact_side_of(spot, half_way) == Side::kBack ? 0 : 1);
  }
  return spot;
}

Side FacePlane::exact_side_of(const Spot& spot, const PlaneEquation& plane) const {
  if (spot.first == nullptr) return plane.side_of(spot.from);
  if (spot.second != nullptr) return Meeting(support_.exact, spot.first->exact, spot.second->exact).side_of(plane);
  const Int128 at_from = plane.value_at(spot.from);
  const Int128 at_to = plane.value_at(spot.to);
  if (at_from == 0 && at_to == 0) return Side::kOn;
  const Int128 start = spot.first->exact.value_at(spot.from);
  const Int128 end = spot.first->exact.value_at(spot.to);
  return side_of_sign((Int256::product(at_to, start) + Int256::product(at_from, -end)).sign() * sign_of(start - end));
}

Vec3 FacePlane::heading_of(const Line& line) const {
  const GridVector a = support_.exact.normal;
  const GridVector b = line.exact.normal;
  const auto sign = [](std::int64_t p, std::int64_t q, std::int64_t r, std::int64_t s) -> double {
    return sign_of(Int128{p} * q - Int128{r} * s);
  };
  return {sign(a.y, b.z, a.z, b.y), sign(a.z, b.x, a.x, b.z), sign(a.x, b.y, a.y, b.x)};
}

}  // namespace partita::csg
