// Convex polygons and segments in doubles, for work that has a margin and so needs no exact cuts.
#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "geom/plane.h"

namespace partita {

/// A convex polygon, or two corners in 2D. Empty if it has been cut away.
using Corners = std::vector<Vec3>;

inline Box box_of_corners(std::span<const Vec3> corners) {
  Box box;
  for (const Vec3 corner : corners) box.add(corner);
  return box;
}

/// There must be at least one.
inline Vec3 mean_of(std::span<const Vec3> corners) {
  return std::accumulate(corners.begin(), corners.end(), Vec3{}) * (1.0 / static_cast<double>(corners.size()));
}

/// A shape that crosses the plane by no more than `slack` is not cut, and one on it goes in front.
BothSides<Corners> cut_corners(Corners corners, const Plane& plane, double slack);

/// Cuts a polygon down in place.
void keep_in_front(Corners& corners, const Plane& plane);

/// The plane that faces along `inward`, with the nearest corner `margin` in front of it.
Plane side_behind(std::span<const Vec3> corners, Vec3 inward, double margin);

/// Such a plane along each edge, or at each end. The corners run counter-clockwise round `normal`.
std::vector<Plane> sides_round(std::span<const Vec3> corners, Vec3 normal, double margin);

/// Of length 1.
Vec3 perpendicular_to(Vec3 normal);

/// Towards the front, and as long as twice the area, or as the segment.
Vec3 normal_by_area(std::span<const Vec3> corners);

inline bool is_axial(const Plane& plane) { return std::abs(plane.normal[dominant_axis(plane.normal)]) == 1; }

inline double area_of(std::span<const Vec3> polygon) { return length(normal_by_area(polygon)) / 2; }

bool is_wider_than(std::span<const Vec3> corners, double width);

}  // namespace partita
