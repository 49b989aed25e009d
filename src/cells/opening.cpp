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

std::vector<Vec3> directions_to_try(const SolidSet& walls, std::span<const std::uint32_t> near, Vec3 point) {
  constexpr std::size_t kNearestWalls = 4;
  std::vector<Plane> facing;
  const auto height = [&](const Plane& plane) { return plane.distance(point); };
  for (const std::uint32_t wall : near) {
    facing.push_back(std::ranges::max_element(walls[wall].planes, {}, [&](const GridPlane& plane) {
                       return height(plane.unit);
                     })->unit);
  }
  const auto end = facing.begin() + static_cast<std::ptrdiff_t>(std::min(facing.size(), kNearestWalls));
  std::ranges::partial_sort(facing, end, {}, height);
  std::vector<Vec3> directions = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (auto plane = facing.begin(); plane != end; ++plane) {
    const auto is_known = [&](Vec3 known) { return std::abs(dot(known, plane->normal)) > 1 - 1e-9; };
    if (std::ranges::none_of(directions, is_known)) directions.push_back(plane->normal);
  }
  return directions;
}

}  // namespace

bool is_in_the_open(const SolidSet& walls, Vec3 point) {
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
  return hits <= 1;
}

std::optional<Opening> opening_at(const SolidSet& walls, Vec3 point, double widest) {
  std::vector<std::uint32_t> near;
  const GridPoint nearest = round_to_integers(point);
  walls.find(padded({nearest, nearest}, static_cast<std::int32_t>(widest)), near);
  Opening opening{point, widest};
  for (const Vec3 direction : directions_to_try(walls, near, point)) {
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
