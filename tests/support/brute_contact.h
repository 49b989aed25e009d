// Where rays and bodies meet a mesh of triangles, found by looking at each, and by other methods than the runtime's.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "partita/mesh.h"
#include "partita/runtime/sweep.h"

namespace partita::test {

using Triangle = std::array<Vec3, 3>;

inline std::vector<Triangle> triangles_of(const Mesh& mesh) {
  const Mesh cut = triangulate(mesh);
  std::vector<Triangle> triangles;
  for (std::size_t i = 0; i < cut.corners.size(); i += 3) {
    triangles.push_back(
        {cut.positions[cut.corners[i]], cut.positions[cut.corners[i + 1]], cut.positions[cut.corners[i + 2]]});
  }
  return triangles;
}

/// Where a convex function is least, from 0 to 1.
template <class Function>
double lowest_place(Function&& function, int rounds) {
  constexpr double kGolden = 0.6180339887498949;
  double low = 0;
  double high = 1;
  double left = function(1 - kGolden);
  double right = function(kGolden);
  for (int round = 0; round < rounds; ++round) {
    if (left <= right) {
      high = low + (high - low) * kGolden;
      right = std::exchange(left, function(high - (high - low) * kGolden));
    } else {
      low = high - (high - low) * kGolden;
      left = std::exchange(right, function(low + (high - low) * kGolden));
    }
  }
  return (low + high) / 2;
}

inline double distance_to(const Triangle& triangle, Vec3 point) {
  const Vec3 normal = normalized(cross(triangle[1] - triangle[0], triangle[2] - triangle[0]));
  double least = Box::kFar;
  bool is_over = true;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 edge = triangle[(i + 1) % 3] - triangle[i];
    const Vec3 offset = point - triangle[i];
    is_over = is_over && dot(cross(edge, offset), normal) > 0;
    least = std::min(least, length(offset - edge * std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0)));
  }
  return is_over ? std::abs(dot(point - triangle[0], normal)) : least;
}

inline std::vector<Vec3> clipped_by(const std::vector<Vec3>& corners, const Plane& plane) {
  std::vector<Vec3> kept;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3 a = corners[i];
    const Vec3 b = corners[(i + 1) % corners.size()];
    if (plane.distance(a) >= 0) kept.push_back(a);
    if ((plane.distance(a) >= 0) != (plane.distance(b) >= 0))
      kept.push_back(a + (b - a) * (plane.distance(a) / (plane.distance(a) - plane.distance(b))));
  }
  return kept;
}

/// The first fraction at which a moving box holds any of a triangle. A point of the triangle is (u, v), and with the
/// time that makes a prism, which the box's six sides cut down. The answer is the lowest corner that is left.
inline std::optional<double> first_overlap_of_box(const Triangle& triangle, Vec3 half, const Ray& path) {
  std::vector<Plane> sides = {{{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{-1, -1, 0}, 1}, {{0, 0, 1}, 0}, {{0, 0, -1}, 1}};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 slope{(triangle[1] - triangle[0])[axis], (triangle[2] - triangle[0])[axis], (path.from - path.to)[axis]};
    const double start = (triangle[0] - path.from)[axis];
    if (slope == Vec3{} && std::abs(start) > half[axis]) return std::nullopt;
    if (slope != Vec3{}) sides.insert(sides.end(), {{slope, half[axis] + start}, {-slope, half[axis] - start}});
  }
  std::optional<double> first;
  for (const Plane& side : sides) {
    const Vec3 foot = side.normal * (-side.offset / dot(side.normal, side.normal));
    const Vec3 right = normalized(cross(side.normal, {0.36, 0.53, 0.77})) * 4;
    const Vec3 up = cross(normalized(side.normal), right);
    std::vector<Vec3> face = {foot - right - up, foot + right - up, foot + right + up, foot - right + up};
    for (const Plane& other : sides) {
      if (&other != &side && !face.empty()) face = clipped_by(face, other);
    }
    for (const Vec3 corner : face) first = std::min(first.value_or(1), corner.z);
  }
  return first;
}

/// The same for a sphere or a capsule, by searching a convex distance.
inline std::optional<double> first_overlap_of_round(const Triangle& triangle, const Body& body, const Ray& path) {
  const auto distance_at = [&](double time) {
    const Vec3 end = path.from + (path.to - path.from) * time - body.half;
    const auto along_axis = [&](double share) { return distance_to(triangle, end + body.half * (2 * share)); };
    return along_axis(body.half == Vec3{} ? 0 : lowest_place(along_axis, 36));
  };
  if (distance_at(0) <= body.radius) return 0;
  double inside = lowest_place(distance_at, 36);
  if (distance_at(inside) > body.radius) return std::nullopt;
  for (double outside = 0; inside - outside > 1e-9;) {
    const double middle = (inside + outside) / 2;
    (distance_at(middle) <= body.radius ? inside : outside) = middle;
  }
  return inside;
}

/// For the body with `more` added to each size. 2 if it meets nothing.
inline double first_overlap(std::span<const Triangle> triangles, Body body, const Ray& path, double more) {
  if (body.is_round) {
    body.radius += more;
  } else {
    body.half = body.half + Vec3{more, more, more};
  }
  const Vec3 reach = absolute(body.half) + absolute(path.to - path.from) * 0.5;
  double first = 2;
  for (const Triangle& triangle : triangles) {
    Box box;
    for (const Vec3 corner : triangle) box.add(corner);
    const Vec3 gap = absolute(box.center() - (path.from + path.to) * 0.5) - box.size() * 0.5 - reach;
    if (std::max({gap.x, gap.y, gap.z}) > body.radius + 1e-9) continue;
    const std::optional<double> met =
        body.is_round ? first_overlap_of_round(triangle, body, path) : first_overlap_of_box(triangle, body.half, path);
    first = std::min(first, met.value_or(2));
  }
  return first;
}

/// The first fraction at which a ray passes from one side of a triangle to the other (Möller and Trumbore 1997), with
/// both its ends `clear` of the plane. Edges count. 2 if there is none.
inline double first_crossing(std::span<const Triangle> triangles, const Ray& ray, double clear) {
  const Vec3 motion = ray.to - ray.from;
  double first = 2;
  for (const Triangle& triangle : triangles) {
    const Vec3 side = triangle[1] - triangle[0];
    const Vec3 other = triangle[2] - triangle[0];
    const Vec3 offset = ray.from - triangle[0];
    const double whole = dot(side, cross(motion, other));
    const double u = dot(offset, cross(motion, other)) / whole;
    const double v = dot(motion, cross(offset, side)) / whole;
    const double time = dot(other, cross(offset, side)) / whole;
    const bool is_clear = std::min(time, 1 - time) * std::abs(whole) > clear * length(cross(side, other));
    if (is_clear && u >= -1e-12 && v >= -1e-12 && u + v <= 1 + 1e-12) first = std::min(first, time);
  }
  return first;
}

}  // namespace partita::test
