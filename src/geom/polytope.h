// Convex solids that are given as planes, such as the brushes of a level.
#pragma once

#include <span>
#include <vector>

#include "geom/polygon.h"

namespace partita {

/// The space behind all its planes. It points into the arena that it was made in.
struct Polytope {
  /// Those of `box` are among them only where they carry a face.
  std::span<const GridPlane> planes;
  /// One for each plane, or null where the plane only touches the solid or repeats an earlier one. Its `face` is the
  /// plane's place plus the number that the maker was given.
  std::span<const Polygon* const> faces;
  /// Empty if there is no volume. If the planes do not enclose the space, it reaches the grid's limit.
  GridBox box;

  /// `point` is in grid steps. Not exact.
  [[nodiscard]] bool holds(Vec3 point, double margin) const {
    return std::ranges::all_of(planes, [&](const GridPlane& plane) { return plane.unit.distance(point) <= margin; });
  }
  /// Whether two faces meet, or would meet, at less than some 60 degrees.
  [[nodiscard]] bool is_sharp() const;
};

/// Keeps its scratch memory between solids. `slack` is as for `Polygon::side_of`.
class PolytopeMaker {
 public:
  PolytopeMaker(Arena& arena, double slack) : arena_(arena), slack_(slack) {}

  Polytope from_planes(std::span<const GridPlane> planes, std::uint32_t first_face);

  Polytope from_box(const GridBox& box);

  /// All sums of a point of `solid` and a point of `box`, which holds the origin. Without `bevel_edges`, the result
  /// overshoots at slanted edges.
  Polytope grown(const Polytope& solid, const GridBox& box, bool bevel_edges);

 private:
  const Polygon* face_on(std::span<const GridPlane> planes, std::size_t index, const GridBox& box, std::uint32_t face);
  void start_with(const GridBox& box);
  void add_edge_bevels(const Polytope& solid, const GridBox& box);

  Arena& arena_;
  double slack_;
  std::vector<GridPlane> planes_;
  std::vector<const Polygon*> faces_;
  std::vector<Vec3> corners_;
};

}  // namespace partita
