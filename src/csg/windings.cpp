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

std::span<const Change> WindingFinder::at_start_of(std::uint32_t triangle) {
  const std::array<GridPoint, 3> own = soup_.corners_of(triangle);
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
  contacts_.boxes().find(ray, near_);
  const auto on_right = std::array{&GridPoint::x, &GridPoint::y, &GridPoint::z}[static_cast<std::size_t>(right)];
  const auto on_up = std::array{&GridPoint::x, &GridPoint::y, &GridPoint::z}[static_cast<std::size_t>(up)];
  std::erase_if(near_, [=, start = own[0], points = soup_.points.data(),
                        triangles = soup_.triangles.data()](std::uint32_t other) {
    const auto flat_at = [&](std::uint32_t point) {
      return Vector2<std::int64_t>{points[point].*on_right - start.*on_right, points[point].*on_up - start.*on_up};
    };
    const std::array flat = {flat_at(triangles[other][0]), flat_at(triangles[other][1]), flat_at(triangles[other][2])};
    const std::array turns = {cross(flat[0], flat[1]), cross(flat[1], flat[2]), cross(flat[2], flat[0])};
    return ((turns[0] | turns[1] | turns[2]) & (-turns[0] | -turns[1] | -turns[2])) < 0;
  });

  // A sign at the start is that at the first corner where there is one.
  const auto sign_at_start = [&](auto value_at) {
    for (const GridPoint corner : own) {
      if (const auto value = value_at(corner); value != 0) return value > 0 ? 1 : -1;
    }
    return 0;
  };
  changes_.clear();
  for (const std::uint32_t other : near_) {
    const std::array<GridPoint, 3> corners = soup_.corners_of(other);
    const auto side_of_edge = [&](std::size_t from, std::size_t to) {
      const GridPoint along = corners[to] - corners[from];
      return sign_at_start([&](GridPoint point) {
        const GridPoint offset = point - corners[from];
        return std::int64_t{along[right]} * offset[up] - std::int64_t{along[up]} * offset[right];
      });
    };
    const int turns = side_of_edge(0, 1) + side_of_edge(1, 2) + side_of_edge(2, 0);
    if (std::abs(turns) != 3) continue;
    const int its_facing = turns / 3;
    const PlaneEquation plane = PlaneEquation::through(corners[0], soup_.normal_of(other));
    const int height = sign_at_start([&](GridPoint point) { return plane.value_at(point); });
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
