// From a mesh's faces, which may be concave, bent or of no area, to flat convex pieces on the grid.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geom/ear_clipping.h"
#include "geom/plane.h"
#include "partita/mesh.h"

namespace partita {

/// The ways to keep a face of more than three corners in one piece.
struct WholeFaces {
  bool allowed = true;
  double slack = 0;  ///< In grid steps: how far a corner may lie from the plane.
};

struct FacePiece {
  PlaneEquation plane;
  std::span<const GridPoint> points;
  std::span<const std::uint32_t> corners;  ///< Indices into the mesh's corners.
};

/// Holds scratch memory, so each thread needs its own.
class FaceSplitter {
 public:
  FaceSplitter(const Mesh& mesh, const Grid& grid, WholeFaces whole) : mesh_(mesh), grid_(grid), whole_(whole) {}

  /// Calls `use(FacePiece)` for each piece of a face. A flat convex face is one piece, a flat concave one is triangles
  /// of its outline, and a bent one is the fan from its first corner. A face of no area has none.
  template <class Use>
  void split(std::size_t face, Use&& use) {
    const std::uint32_t first = mesh_.face_starts[face];
    if (mesh_.face_starts[face + 1] - first == 3) return use_triangle({first, first + 1, first + 2}, use);
    if (const std::optional<PlaneEquation> plane = plan_polygon(face)) return use(FacePiece{*plane, points_, corners_});
    for (const Triangle& triangle : triangles_) use_triangle(triangle, use);
  }

 private:
  using Triangle = std::array<std::uint32_t, 3>;

  [[nodiscard]] GridPoint point_at(std::uint32_t corner) const {
    return grid_.snap(mesh_.positions[mesh_.corners[corner]]);
  }

  template <class Use>
  void use_triangle(const Triangle& corners, Use& use) const {
    const std::array<GridPoint, 3> points = {point_at(corners[0]), point_at(corners[1]), point_at(corners[2])};
    const GridVector normal = triangle_normal(points[0], points[1], points[2]);
    if (normal != GridVector{}) use(FacePiece{PlaneEquation::through(points[0], normal), points, corners});
  }

  /// Gives the plane of a face that stays whole, with `points_` and `corners_`; or else fills `triangles_`.
  std::optional<PlaneEquation> plan_polygon(std::size_t face);
  [[nodiscard]] PlaneEquation widest_plane(GridVector area_normal) const;
  [[nodiscard]] bool is_flat(GridVector area_normal) const;
  [[nodiscard]] double coarsest_rounding() const;
  [[nodiscard]] bool fan_folds() const;
  [[nodiscard]] bool is_convex() const;
  bool drop_straight_corners(const PlaneEquation& plane);
  void project(GridVector normal);

  const Mesh& mesh_;
  const Grid& grid_;
  WholeFaces whole_;
  std::vector<GridPoint> points_;
  std::vector<std::uint32_t> corners_;
  std::vector<GridPoint2> outline_;
  std::vector<Triangle> triangles_;
};

}  // namespace partita
