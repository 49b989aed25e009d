// Vertices: welded on the way in, and gathered with their attributes on the way out.
#pragma once

#include <cstdint>
#include <vector>

#include "base/distinct.h"
#include "partita/mesh.h"

namespace partita {

/// Sets the positions and corners of `mesh` from one point for each corner, joining equal points.
template <class T>
void weld_corners(Mesh& mesh, const std::vector<Vector3<T>>& points) {
  // Adding zero turns -0 into +0.
  const auto welded = find_distinct(points.size(), [&](std::size_t i) { return points[i] + Vector3<T>{}; });
  mesh.positions.reserve(welded.values.size());
  for (const Vector3<T>& point : welded.values) mesh.positions.push_back(point.template as<double>());
  mesh.corners.assign(welded.ids.begin(), welded.ids.end());
}

/// A corner with all that it carries, for formats that have one index for a vertex.
struct FullVertex {
  std::uint32_t position = 0;
  Vec3f normal{};
  Vec2f texcoord{};
  Color color{};
};

inline FullVertex full_vertex(const Mesh& mesh, std::size_t corner) {
  FullVertex vertex{mesh.corners[corner]};
  if (!mesh.normals.empty()) vertex.normal = mesh.normals[corner];
  if (!mesh.texcoords.empty()) vertex.texcoord = mesh.texcoords[corner];
  if (!mesh.colors.empty()) vertex.color = mesh.colors[corner];
  return vertex;
}

}  // namespace partita
