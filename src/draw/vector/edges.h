// The edges of a mesh that are outlined.
#pragma once

#include <cstdint>
#include <vector>

#include "base/progress.h"
#include "draw/vector/facets.h"
#include "partita/figure.h"

namespace partita::draw {

/// In model sizes: edges this near each other meet, and an outline is at most this far in front of its faces.
inline constexpr double kEdgeSlack = 8 * kOnePlane;

/// In view space.
struct OutlinedEdge {
  Vec3 from;
  Vec3 to;
  /// The last of the triangles that meet there.
  std::uint32_t triangle;
};

/// Where it can, each edge starts at the end of the one before, so that a pen is seldom lifted.
[[nodiscard]] std::vector<OutlinedEdge> outlined_edges(const MeshPolygons& triangles, const Viewport& viewport,
                                                       Edges which, const FigureOptions& options, Progress& progress);

}  // namespace partita::draw
