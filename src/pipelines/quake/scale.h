// The grid that a level is compiled on, and the few lengths that decide what is too small to matter.
#pragma once

#include <algorithm>
#include <cstdint>

#include "geom/grid.h"

namespace partita::quake {

/// Lengths are in grid steps.
struct Scale {
  /// Brushes may lie this far from the origin, in units.
  static constexpr double kFarthest = 262144;

  /// `reach` is the largest coordinate in the map. The grid is centred on the origin and has twice the room.
  explicit Scale(double reach)
      : grid(Box{Vec3{-1, -1, -1} * room(reach), Vec3{1, 1, 1} * room(reach)}),
        slack(std::max(2, steps(1.0 / 128))),
        weld(3 * static_cast<std::int32_t>(slack)),
        hairline(steps(1.0 / 4)) {}

  [[nodiscard]] std::int32_t steps(double units) const { return static_cast<std::int32_t>(units / grid.step()); }
  [[nodiscard]] GridBox snap(const Box& box) const { return {grid.snap(box.min), grid.snap(box.max)}; }
  [[nodiscard]] Box to_world(const GridBox& box) const {
    return box.empty() ? Box{{}, {}} : Box{grid.to_world(box.min.as<double>()), grid.to_world(box.max.as<double>())};
  }
  [[nodiscard]] Plane to_world(const Plane& plane) const { return {plane.normal, plane.offset * grid.step()}; }

  Grid grid;
  /// A face that crosses a plane by less is not cut, and one that is all this close is on it.
  double slack;
  /// Vertices that are closer are one.
  std::int32_t weld;
  /// A gap between brushes that is no wider is a crack, not a leak.
  std::int32_t hairline;

 private:
  static double room(double reach) { return 2 * std::clamp(reach, 8192.0, kFarthest) - 1; }
};

}  // namespace partita::quake
