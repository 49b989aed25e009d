// Answers found with no tree, by looking at every face.
#pragma once

#include <cmath>
#include <numbers>
#include <optional>
#include <span>

#include "partita/mesh.h"

namespace partita::test {

/// Along its normal.
inline Vec3 area_vector(const Mesh& mesh, std::size_t face) {
  const std::span<const std::uint32_t> corners = mesh.face(face);
  const Vec3 first = mesh.positions[corners[0]];
  Vec3 sum;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    sum = sum + cross(mesh.positions[corners[i - 1]] - first, mesh.positions[corners[i]] - first) * 0.5;
  }
  return sum;
}

inline double total_area(const Mesh& mesh) {
  double area = 0;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) area += length(area_vector(mesh, face));
  return area;
}

/// How far along a ray of length 1 it meets a convex face, if it does so squarely and `margin` inside every edge.
inline std::optional<double> clean_hit(const Mesh& mesh, std::size_t face, Vec3 from, Vec3 along, double margin) {
  const std::span<const std::uint32_t> corners = mesh.face(face);
  const Vec3 normal = normalized(area_vector(mesh, face));
  if (std::abs(dot(normal, along)) < 0.01) return std::nullopt;
  const double depth = dot(normal, mesh.positions[corners[0]] - from) / dot(normal, along);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3 start = mesh.positions[corners[i]];
    const Vec3 edge = mesh.positions[corners[(i + 1) % corners.size()]] - start;
    if (dot(cross(edge, from + along * depth - start), normal) < margin * length(edge)) return std::nullopt;
  }
  return depth > margin ? std::optional(depth) : std::nullopt;
}

/// The sum of solid angles (Van Oosterom and Strackee 1983) of a closed mesh of convex faces.
inline int winding_number(const Mesh& mesh, Vec3 point) {
  double angle = 0;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const std::span<const std::uint32_t> corners = mesh.face(face);
    const auto towards = [&](std::size_t corner) { return normalized(mesh.positions[corners[corner]] - point); };
    for (std::size_t i = 2; i < corners.size(); ++i) {
      const Vec3 a = towards(0);
      const Vec3 b = towards(i - 1);
      const Vec3 c = towards(i);
      angle += 2 * std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
  }
  return static_cast<int>(std::lround(angle / (4 * std::numbers::pi)));
}

}  // namespace partita::test
