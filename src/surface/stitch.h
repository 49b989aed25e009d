// Rounds exact polygons to a surface with shared points and no T-junctions, which would show as sparkling cracks.
#pragma once

#include <span>
#include <vector>

#include "geom/polygon.h"

namespace partita {

struct Surface {
  struct Face {
    std::uint32_t source;  ///< The place of the polygon that it came from.
    std::uint32_t first_corner;
    std::uint32_t corner_count;
  };

  std::vector<Vec3> points;  ///< In grid steps.
  std::vector<std::uint32_t> corners;
  /// In the order of their sources. Counter-clockwise and convex, but many corners may lie on one line.
  std::vector<Face> faces;

  [[nodiscard]] std::span<const std::uint32_t> corners_of(const Face& face) const {
    return std::span(corners).subspan(face.first_corner, face.corner_count);
  }
};

/// Whether it is narrower than about `tolerance` grid steps.
bool is_sliver(const Polygon& polygon, std::int32_t tolerance);

/// Points within `tolerance` grid steps of each other become one, and a point that close to an edge becomes a corner of
/// it. A polygon thinner than that gives no face, and one with more than `most_corners` gives several.
Surface stitch(std::span<const Polygon* const> polygons, std::int32_t tolerance, std::size_t most_corners);

}  // namespace partita
