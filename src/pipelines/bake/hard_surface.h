// Exact polygons as meshes for a physics engine: welded triangles with nothing but positions.
#pragma once

#include "geom/polytope.h"
#include "pipelines/bake/level.h"

namespace partita::baking {

/// Stitching cuts larger faces in two, which bounds the time to make triangles of one.
inline constexpr std::size_t kMostCorners = 64;

/// How polygons are rounded, and where they then go. Lengths are in grid steps.
struct Rounding {
  Grid grid;
  /// Points that are closer are one.
  std::int32_t weld;
  /// A hole that is no wider is closed.
  double slit;
  Axes axes{};
  /// In the input's units.
  Vec3 shift{};

  [[nodiscard]] Vec3 point(Vec3 steps) const { return axes.point(grid.to_world(steps) + shift); }
};

/// `is_wanted` is empty, or has a flag for each polygon: then a shell of which none is wanted is left out.
Mesh hard_surface(std::span<const Polygon* const> polygons, const Rounding& rounding,
                  const std::vector<bool>& is_wanted = {});

/// One for each solid, less those that round to nothing.
std::vector<Mesh> hard_surfaces(std::span<const Polytope> solids, const Rounding& rounding);

}  // namespace partita::baking
