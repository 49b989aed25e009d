// The operands of a Boolean, as triangles that share points on one grid.
#pragma once

#include <array>
#include <vector>

#include "geom/plane.h"
#include "partita/solid.h"

namespace partita::csg {

using Triple = std::array<std::uint32_t, 3>;

struct Soup {
  struct Origin {
    FaceSource source;
    /// Among the corners of the operand's mesh.
    Triple corners;
  };

  Grid grid;
  std::vector<GridPoint> points{};
  /// For each point, a position that was snapped to it.
  std::vector<Vec3> positions{};
  /// None has no area. Those of a face are together, and faces are in order.
  std::vector<Triple> triangles{};
  std::vector<Origin> origins{};

  [[nodiscard]] std::array<GridPoint, 3> corners_of(std::size_t triangle) const {
    return {points[triangles[triangle][0]], points[triangles[triangle][1]], points[triangles[triangle][2]]};
  }
  [[nodiscard]] GridVector normal_of(std::size_t triangle) const {
    const std::array<GridPoint, 3> corners = corners_of(triangle);
    return triangle_normal(corners[0], corners[1], corners[2]);
  }
  [[nodiscard]] std::uint32_t operand_of(std::size_t triangle) const { return origins[triangle].source.operand; }
};

/// The triangles of a convex polygon: its fan; or halves, and halves of those, of which a line crosses only a few. A
/// polygon that is turned over, and keeps its first corner, gets the same ones.
template <class Visit>
void for_each_convex_triangle(std::uint32_t corners, bool is_halved, Visit visit) {
  if (!is_halved) {
    for (std::uint32_t i = 2; i < corners; ++i) visit(Triple{0, i - 1, i});
    return;
  }
  const std::uint32_t half = (corners - 1) / 2;
  visit(Triple{0, half, corners - half});
  std::vector<std::array<std::uint32_t, 2>> chords = {{0, half}, {half, corners - half}, {corners - half, corners}};
  while (!chords.empty()) {
    const auto [from, to] = chords.back();
    chords.pop_back();
    if (to - from < 2) continue;
    const std::uint32_t middle = (from + to + (from < half ? 0 : 1)) / 2;
    visit(Triple{from, middle, to % corners});
    chords.insert(chords.end(), {{from, middle}, {middle, to}});
  }
}

/// The meshes must be valid, but need not be closed. No point is on the edge of the grid.
Soup soup_of(std::span<const Operand> operands);

/// Calls `visit(first, end)` for the triangles of each operand that has any.
template <class Visit>
void for_each_operand(const Soup& soup, Visit visit) {
  for (std::size_t first = 0, end = 0; first < soup.triangles.size(); first = end) {
    while (end < soup.triangles.size() && soup.operand_of(end) == soup.operand_of(first)) ++end;
    visit(first, end);
  }
}

/// Appends the position of each fine point. A coordinate that the input had comes back as it was, so that a later cut
/// can be flush with it.
void add_positions(const Soup& soup, std::span<const Vec3> fine, std::vector<Vec3>& positions);

}  // namespace partita::csg
