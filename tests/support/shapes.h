// Meshes made by rule, for tests and benchmarks.
#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "partita/mesh.h"

namespace partita::test {

/// Six quads that face outwards, or inwards for a room.
inline void add_box(Mesh& mesh, Vec3 low, Vec3 high, bool inward = false) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const bool upper : {false, true}) {
      std::array<Vec3, 4> corners = {low, low, low, low};
      const int across = (axis + (upper != inward ? 1 : 2)) % 3;
      const int up = 3 - axis - across;
      corners[1][across] = corners[2][across] = high[across];
      corners[2][up] = corners[3][up] = high[up];
      for (Vec3& corner : corners) corner[axis] = upper ? high[axis] : low[axis];
      mesh.add_face({corners[0], corners[1], corners[2], corners[3]});
    }
  }
}

/// A closed tube of 2 * `along` * `round` triangles, whose points are `at` two angles.
template <class At>
Mesh tube(std::uint32_t along, std::uint32_t round, At at) {
  Mesh mesh;
  const auto index = [&](std::uint32_t i, std::uint32_t j) { return i % along * round + j % round; };
  for (std::uint32_t i = 0; i < along; ++i) {
    for (std::uint32_t j = 0; j < round; ++j) {
      mesh.positions.push_back(at(2 * std::numbers::pi * i / along, 2 * std::numbers::pi * j / round));
      mesh.corners.insert(mesh.corners.end(), {index(i, j), index(i + 1, j), index(i + 1, j + 1)});
      mesh.end_face();
      mesh.corners.insert(mesh.corners.end(), {index(i, j), index(i + 1, j + 1), index(i, j + 1)});
      mesh.end_face();
    }
  }
  return mesh;
}

/// A closed ring of 2 * `steps`^2 triangles, with ripples that make it hollow in many places.
inline Mesh rippled_ring(std::uint32_t steps) {
  return tube(steps, steps, [](double around, double through) {
    const double thickness = 1 + 0.1 * std::sin(7 * around) * std::cos(5 * through);
    const double radius = 3 + thickness * std::cos(through);
    return Vec3{radius * std::cos(around), radius * std::sin(around), thickness * std::sin(through)};
  });
}

/// A cube of 6 * `steps`^2 quads, turned so that no side lies on the grid.
inline Mesh turned_cube(int steps) {
  const Vec3 u = normalized(Vec3{3, 1, std::numbers::sqrt2});
  const Vec3 v = normalized(cross(u, Vec3{0.2, 0.9, 0.1}));
  const std::array<Vec3, 3> axes = {u, v, cross(u, v)};
  Mesh mesh;
  for (int cell = 0; cell < 6 * steps * steps; ++cell) {
    const int side = cell / (steps * steps);
    const auto corner = [&](int right, int up) {
      Vector3<int> place;
      place[side / 2] = side % 2 * steps;
      place[(side / 2 + 2 - side % 2) % 3] = cell % steps + right;
      place[(side / 2 + 1 + side % 2) % 3] = cell / steps % steps + up;
      const Vec3 share = place.as<double>() * (4.0 / steps) - Vec3{2, 2, 2};
      return axes[0] * share.x + axes[1] * share.y + axes[2] * share.z;
    };
    mesh.add_face({corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)});
  }
  return mesh;
}

inline Vec3 random_point(std::mt19937& random, double reach) {
  std::uniform_real_distribution<double> coordinate(-reach, reach);
  return {coordinate(random), coordinate(random), coordinate(random)};
}

/// Triangles that cross each other freely. On whole numbers, they also share planes, edges and corners.
inline Mesh triangle_soup(std::mt19937& random, int count, bool on_whole_numbers) {
  Mesh mesh;
  for (int i = 0; i < count; ++i) {
    const Vec3 center = random_point(random, 3);
    const auto corner = [&] {
      const Vec3 point = center + random_point(random, 2);
      return on_whole_numbers ? Vec3{std::round(point.x), std::round(point.y), std::round(point.z)} : point;
    };
    mesh.add_face({corner(), corner(), corner()});
  }
  return mesh;
}

}  // namespace partita::test
