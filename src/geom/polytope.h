// Convex solids that are given as planes, such as the brushes of a level.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "geom/plane_set.h"

namespace partita {

/// The space behind all its planes. It points into the arena that it was made in.
struct Polytope {
  std::span<const GridPlane> planes;
  std::span<const PlaneBlock> blocks;
  /// One for each plane, or null where the plane only touches the solid or repeats an earlier one. Its `face` is the
  /// plane's place plus the number that the maker was given.
  std::span<const Polygon* const> faces;
  /// Empty if there is no volume. If the planes do not enclose the space, it reaches the grid's limit.
  GridBox box;

  /// `point` is in grid steps. Not exact.
  [[nodiscard]] bool holds(Vec3 point, double margin) const {
    return std::ranges::all_of(planes, [&](const GridPlane& plane) { return plane.unit.distance(point) <= margin; });
  }
  /// On the surface.
  [[nodiscard]] Vec3 nearest_point(Vec3 point) const;
  /// Where a line enters and leaves, in multiples of `direction` from `point`. It misses if the first is the larger.
  [[nodiscard]] std::pair<double, double> span_along(Vec3 point, Vec3 direction) const;

  /// Calls `visit(plane's place, side)` for each plane that `polygon` is not simply behind, in order, while it returns
  /// true. Returns false if it was stopped, or at once if the polygon is in front of a plane and `may_stop_in_front`.
  template <class Visit>
  bool for_each_near_plane(const Polygon& polygon, double slack, bool may_stop_in_front, Visit&& visit) const {
    if (slack == 0) {
      for (std::size_t i = 0; i < planes.size(); ++i) {
        const Side side = polygon.side_of(planes[i], 0);
        if (side != Side::kBack && !visit(i, side)) return false;
      }
      return true;
    }
    for (std::size_t first = 0; first < blocks.size(); first += SideMasks::kBlocks) {
      const SideMasks masks =
          sides_of(polygon, blocks.subspan(first, std::min(SideMasks::kBlocks, blocks.size() - first)), slack);
      if (may_stop_in_front && (masks.front & ~masks.back) != 0) return false;
      for (std::uint64_t near = masks.front | ~masks.back; near != 0; near &= near - 1) {
        const int bit = std::countr_zero(near);
        if (!visit(first * PlaneBlock::kSize + static_cast<std::size_t>(bit), masks.side(bit))) return false;
      }
    }
    return true;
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
  const Polygon* face_on(const Polytope& solid, std::size_t index, const GridBox& box, double slack,
                         std::uint32_t face);
  void start_with(const GridBox& box);
  void add_edge_bevels(const Polytope& solid, const GridBox& box);

  Arena& arena_;
  double slack_;
  std::vector<GridPlane> planes_;
  std::vector<const Polygon*> faces_;
  std::vector<Vec3> corners_;
  std::vector<std::pair<double, const GridPlane*>> cutters_;
  Arena scratch_;
};

}  // namespace partita
