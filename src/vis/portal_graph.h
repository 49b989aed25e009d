// Cells and the openings between them: all that visibility is computed from.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "partita/runtime/math.h"

namespace partita {

struct PortalGraph {
  /// A convex polygon that runs counter-clockwise seen from `front`. In 2D it is two corners at z = 0, with `front` on
  /// the left of the way from the first to the second.
  struct Portal {
    std::uint32_t back = 0;
    std::uint32_t front = 0;
    std::uint32_t first_corner = 0;
    std::uint32_t corner_count = 0;
  };

  std::uint32_t cell_count = 0;
  std::vector<Portal> portals;
  std::vector<Vec3> corners;
  /// Such cells need not be convex, and two windows in one wall between them are not taken as one.
  bool is_from_occluders = false;

  [[nodiscard]] std::span<const Vec3> corners_of(const Portal& portal) const {
    return std::span(corners).subspan(portal.first_corner, portal.corner_count);
  }

  void add(std::uint32_t back, std::uint32_t front, std::span<const Vec3> polygon) {
    portals.push_back(
        {back, front, static_cast<std::uint32_t>(corners.size()), static_cast<std::uint32_t>(polygon.size())});
    corners.insert(corners.end(), polygon.begin(), polygon.end());
  }

  void append(const PortalGraph& more) {
    for (Portal portal : more.portals) {
      portal.first_corner += static_cast<std::uint32_t>(corners.size());
      portals.push_back(portal);
    }
    corners.insert(corners.end(), more.corners.begin(), more.corners.end());
  }
};

}  // namespace partita
