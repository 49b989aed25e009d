#include "cells/opening.h"

#include <algorithm>

namespace partita {
namespace {

struct WallHit {
  double distance;
  std::uint32_t wall = kNone;
};

/// The nearest walls behind and ahead.
std::array<WallHit, 2> walls_along(const SolidSet& walls, std::span<const std::uint32_t> near, Vec3 point,
                                   Vec3 direction, double reach) {
  std::array<WallHit, 2> hits{{{reach}, {reach}}};
  for (const std::uint32_t wall : near) {
    const auto [enter, leave] = walls[wall].span_along(point, direction);
    if (enter > leave) continue;
    if (leave < 0 && -leave < hits[0].distance) hits[0] = {-leave, wall};
    if (enter > 0 && enter < hits[1].distance) hits[1] = {enter, wall};
  }
  return hits;
}

struct NearWall {
  double distance;
  Vec3 point;
  std::uint32_t wall;
};

/// The few nearest, in that order.
std::vector<NearWall> nearest_walls(const SolidSet& walls, std::span<const std::uint32_t> near, Vec3 point) {
  constexpr std::size_t kCount = 4;
  std::vector<NearWall> nearest;
  for (const std::uint32_t wall : near) {
    // The highest plane is a cheap guess, from below.
    double height = 0;
    for (const GridPlane& plane : walls[wall].planes) height = std::max(height, plane.unit.distance(point));
    nearest.push_back({height, {}, wall});
  }
  const auto by_distance = [](const NearWall& wall) { return std::pair(wall.distance, wall.wall); };
  std::ranges::sort(nearest, {}, by_distance);
  nearest.resize(std::min(nearest.size(), kCount));
  for (NearWall& wall : nearest) {
    wall.point = walls[wall.wall].nearest_point(point);
    wall.distance = length(wall.point - point);
  }
  std::ranges::sort(nearest, {}, by_distance);
  return nearest;
}

std::vector<Vec3> directions_to_try(std::span<const NearWall> nearest, Vec3 point) {
  std::vector<Vec3> directions = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (const NearWall& wall : nearest) {
    const Vec3 direction = normalized(wall.point - point);
    const auto is_known = [&](Vec3 known) { return std::abs(dot(known, direction)) > 1 - 1e-6; };
    if (wall.distance > 0 && std::ranges::none_of(directions, is_known)) directions.push_back(direction);
  }
  return directions;
}

}  // namespace

int sides_walled(const SolidSet& walls, Vec3 point) {
  int hits = 0;
  std::vector<std::uint32_t> near;
  for (int axis = 0; axis < 3; ++axis) {
    GridBox line{round_to_integers(point), round_to_integers(point)};
    line.min[axis] = -kGridLimit;
    line.max[axis] = kGridLimit;
    walls.find(line, near);
    Vec3 direction;
    direction[axis] = 1;
    for (const WallHit& hit : walls_along(walls, near, point, direction, Box::kFar)) hits += hit.wall != kNone ? 1 : 0;
  }
  return hits;
}

std::optional<Opening> opening_at(const SolidSet& walls, Vec3 point, double widest) {
  std::vector<std::uint32_t> near;
  const GridPoint nearest = round_to_integers(point);
  walls.find(cube_round(nearest, static_cast<std::int32_t>(widest)), near);
  Opening opening{point, widest};
  const std::vector<NearWall> closest = nearest_walls(walls, near, point);
  // A line may miss two sharp edges that face each other.
  if (closest.size() >= 2 &&
      dot(closest[0].point - point, closest[1].point - point) < -0.7 * closest[0].distance * closest[1].distance) {
    const Vec3 far_side = walls[closest[1].wall].nearest_point(closest[0].point);
    const Vec3 near_side = walls[closest[0].wall].nearest_point(far_side);
    const double width = length(far_side - near_side);
    if (width < widest && width > 0.5 * (closest[0].distance + closest[1].distance))
      opening = {(far_side + near_side) * 0.5, width, {closest[0].wall, closest[1].wall}};
  }
  for (const Vec3 direction : directions_to_try(closest, point)) {
    const auto [behind, ahead] = walls_along(walls, near, point, direction, widest);
    if (behind.wall == kNone || ahead.wall == kNone) continue;
    opening.walls.insert(opening.walls.end(), {behind.wall, ahead.wall});
    if (behind.distance + ahead.distance >= opening.width) continue;
    opening.width = behind.distance + ahead.distance;
    opening.middle = point + direction * ((ahead.distance - behind.distance) / 2);
  }
  if (opening.width == widest) return std::nullopt;
  std::ranges::sort(opening.walls);
  opening.walls.erase(std::unique(opening.walls.begin(), opening.walls.end()), opening.walls.end());
  return opening;
}

}  // namespace partita
