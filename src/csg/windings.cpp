#include "csg/windings.h"

namespace partita::csg {

void sum_by_operand(std::vector<Change>& changes) {
  std::ranges::sort(changes, {}, &Change::operand);
  std::size_t count = 0;
  for (const Change change : changes) {
    if (count == 0 || changes[count - 1].operand != change.operand) changes[count++] = {change.operand, 0, 0};
    Change& sum = changes[count - 1];
    sum = {sum.operand, sum.front + change.front, sum.back + change.back, sum.earlier + change.earlier};
    if (sum.front == 0 && sum.back == 0 && sum.earlier == 0) --count;
  }
  changes.resize(count);
}

std::array<GridPoint, 3> corners_from_blunt_end(const Soup& soup, std::uint32_t triangle) {
  const auto [a, b, c] = soup.corners_of(triangle);
  const auto square = [](GridPoint edge) { return dot(edge.as<std::int64_t>(), edge.as<std::int64_t>()); };
  return square(c - b) < square(b - a) / 256 ? std::array{b, c, a} : std::array{a, b, c};
}

std::span<const Change> WindingFinder::at_start_of(std::uint32_t triangle) {
  const std::array<GridPoint, 3> own = corners_from_blunt_end(soup_, triangle);
  const GridVector normal = soup_.normal_of(triangle);
  // The shortest way out that does not lie along the triangle.
  const GridBox& bounds = contacts_.bounds();
  const auto room = [&](int axis, int way) {
    return normal[axis] == 0 ? GridBox::kFar
           : way > 0         ? bounds.max[axis] - own[0][axis]
                             : own[0][axis] - bounds.min[axis];
  };
  int axis = 0;
  int way = 1;
  for (int i = 1; i < 6; ++i) {
    if (room(i / 2, 1 - i % 2 * 2) < room(axis, way)) std::tie(axis, way) = std::pair(i / 2, 1 - i % 2 * 2);
  }
  const int right = (axis + 1) % 3;
  const int up = (axis + 2) % 3;
  const int facing = sign_of(normal[axis]);
  GridBox ray{own[0], own[0]};
  (way > 0 ? ray.max : ray.min)[axis] = way * kGridLimit;
  const auto on_right = std::array{&GridPoint::x, &GridPoint::y, &GridPoint::z}[static_cast<std::size_t>(right)];
  const auto on_up = std::array{&GridPoint::x, &GridPoint::y, &GridPoint::z}[static_cast<std::size_t>(up)];
  const auto flat_at = [on_right, on_up, start = own[0]](const GridPoint& point) {
    return Vector2<std::int64_t>{point.*on_right - start.*on_right, point.*on_up - start.*on_up};
  };
  const Vector2<std::int64_t> first_edge = flat_at(own[1]);
  const Vector2<std::int64_t> last_edge = flat_at(own[2]);
  // A sign at the start is that at the first corner where there is one.
  const auto side_of_edge = [&](Vector2<std::int64_t> from, Vector2<std::int64_t> to) {
    return sign_of(4 * sign_of(cross(from, to)) + 2 * sign_of(cross(to - from, first_edge)) +
                   sign_of(cross(to - from, last_edge)));
  };
  const auto flat_corners = [&](std::uint32_t other) {
    const auto [a, b, c] = soup_.triangles[other];
    return std::array{flat_at(soup_.points[a]), flat_at(soup_.points[b]), flat_at(soup_.points[c])};
  };
  // Neighbours often start at the same corner.
  if (ray.min != last_ray_.min || ray.max != last_ray_.max) {
    last_ray_ = ray;
    contacts_.boxes().find(ray, near_);
    std::erase_if(near_, [&](std::uint32_t other) {
      const std::array flat = flat_corners(other);
      const std::array rough = {cross(flat[0], flat[1]), cross(flat[1], flat[2]), cross(flat[2], flat[0])};
      return ((rough[0] | rough[1] | rough[2]) & (-rough[0] | -rough[1] | -rough[2])) < 0;
    });
  }
  changes_.clear();
  for (const std::uint32_t other : near_) {
    const std::array flat = flat_corners(other);
    const int turns = side_of_edge(flat[0], flat[1]) + side_of_edge(flat[1], flat[2]) + side_of_edge(flat[2], flat[0]);
    if (std::abs(turns) != 3) continue;
    const int its_facing = turns / 3;
    const PlaneEquation plane = PlaneEquation::through(soup_.points[soup_.triangles[other][0]], soup_.normal_of(other));
    int height = 0;
    for (std::size_t i = 0; i < 3 && height == 0 && other != triangle; ++i) height = sign_of(plane.value_at(own[i]));
    const std::uint32_t operand = soup_.operand_of(other);
    if (height == 0) {
      const int sense = its_facing * facing;
      changes_.push_back({operand, way == facing ? 0 : -sense, way == facing ? sense : 0, other < triangle ? 1 : 0});
    } else if (height * its_facing != way) {
      changes_.push_back({operand, its_facing * way, its_facing * way});
    }
  }
  // Each line across the face will add them all.
  if (changes_.size() > 4) sum_by_operand(changes_);
  return changes_;
}

}  // namespace partita::csg
