#include "geom/corners.h"

#include <algorithm>

namespace partita {

BothSides<Corners> cut_corners(Corners corners, const Plane& plane, double slack) {
  if (std::ranges::all_of(corners, [&](Vec3 corner) { return plane.distance(corner) >= -slack; }))
    return {std::move(corners), {}};
  if (std::ranges::all_of(corners, [&](Vec3 corner) { return plane.distance(corner) <= slack; }))
    return {{}, std::move(corners)};
  BothSides<Corners> halves;
  halves.front.reserve(corners.size() + 1);
  halves.back.reserve(corners.size() + 1);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3 next = corners[(i + 1) % corners.size()];
    const double height = plane.distance(corners[i]);
    const double next_height = plane.distance(next);
    (height >= 0 ? halves.front : halves.back).push_back(corners[i]);
    // A segment has no edge back to its start.
    if ((height >= 0) == (next_height >= 0) || (corners.size() == 2 && i == 1)) continue;
    halves.front.push_back(corners[i] + (next - corners[i]) * (height / (height - next_height)));
    halves.back.push_back(halves.front.back());
  }
  return halves;
}

void keep_in_front(Corners& corners, const Plane& plane) {
  const auto is_behind = [&](Vec3 corner) { return plane.distance(corner) < 0; };
  if (std::ranges::none_of(corners, is_behind)) return;
  if (std::ranges::none_of(corners, [&](Vec3 corner) { return plane.distance(corner) > 0; })) return corners.clear();
  // The kept part is appended, which spares a second list.
  const std::size_t size = corners.size();
  corners.reserve(2 * size + 2);
  for (std::size_t i = 0; i < size; ++i) {
    const Vec3 corner = corners[i];
    const Vec3 next = corners[i + 1 == size ? 0 : i + 1];
    const double height = plane.distance(corner);
    const double next_height = plane.distance(next);
    if (height >= 0) corners.push_back(corner);
    if (height * next_height < 0) corners.push_back(corner + (next - corner) * (height / (height - next_height)));
  }
  corners.erase(corners.begin(), corners.begin() + static_cast<std::ptrdiff_t>(size));
}

Plane side_behind(std::span<const Vec3> corners, Vec3 inward, double margin) {
  const auto height = [&](Vec3 corner) { return dot(inward, corner); };
  return {inward, margin - height(std::ranges::min(corners, {}, height))};
}

std::vector<Plane> sides_round(std::span<const Vec3> corners, Vec3 normal, double margin) {
  std::vector<Plane> sides;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3 edge = corners[(i + 1) % corners.size()] - corners[i];
    // All the corners place it, because rounding can turn a short edge any way.
    sides.push_back(side_behind(corners, normalized(corners.size() == 2 ? edge : cross(normal, edge)), margin));
  }
  return sides;
}

Vec3 perpendicular_to(Vec3 normal) {
  Vec3 aside;
  aside[(dominant_axis(normal) + 1) % 3] = 1;
  return normalized(cross(aside, normal));
}

Vec3 normal_by_area(std::span<const Vec3> corners) {
  if (corners.size() == 2) return cross(Vec3{0, 0, 1}, corners[1] - corners[0]);
  Vec3 sum;
  for (std::size_t i = 2; i < corners.size(); ++i)
    sum = sum + cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  return sum;
}

bool is_wider_than(std::span<const Vec3> corners, double width) {
  if (corners.size() < 3) return !corners.empty() && length(corners.back() - corners[0]) > width;
  return length(normal_by_area(corners)) > 2 * width * length(box_of_corners(corners).size());
}

}  // namespace partita
