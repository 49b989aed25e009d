// Joins convex polygons of one plane wherever two share an edge and stay convex.
#pragma once

#include <span>
#include <vector>

#include "geom/polygon.h"

namespace partita {

/// Keeps its scratch memory between calls.
class FaceMerger {
 public:
  /// Points closer than `tolerance` grid steps are one point, and so for a point and a line. It is at least 2.
  explicit FaceMerger(std::int32_t tolerance) : tolerance_(tolerance) {}

  /// `pieces` lie within the tolerance of `support` and do not overlap. The results face as `support` does, whichever
  /// way the pieces did, and those that are new belong to `face`. The list lasts until the next call.
  std::span<const Polygon* const> merge(std::span<const Polygon* const> pieces, const GridPlane& support,
                                        std::uint32_t face, Arena& arena);

 private:
  using Point = Vector2<std::int32_t>;

  /// Counter-clockwise. One that has been merged into another has no points.
  struct Outline {
    std::uint32_t first;
    std::uint32_t size;
    Point min;
    Point max;
    const Polygon* source;  ///< Null once it is changed.
  };

  /// Makes an outline of the points from `first` on, less those that are no corner.
  Outline close_outline(std::size_t first);
  bool join(Outline& a, Outline& b);
  bool join_neighbours();
  [[nodiscard]] bool is_near(Point a, Point b) const;
  /// How far `b` sticks out from the line between the other two.
  [[nodiscard]] static double bulge(Point a, Point b, Point c);

  std::int32_t tolerance_;
  std::vector<Point> points_;
  std::vector<Outline> outlines_;
  std::vector<GridPoint> corners_;
  std::vector<const Polygon*> merged_;
};

/// Merges the polygons that have one plane and one `face`.
std::vector<const Polygon*> merge_in_planes(std::span<const Polygon* const> polygons, std::int32_t tolerance,
                                            Arena& arena);

}  // namespace partita
