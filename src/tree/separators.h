// Planes between objects, tried before the strategy is asked.
#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "geom/classify.h"
#include "tree/split.h"

namespace partita {

/// Whether a plane with these sides leaves each child less to do.
[[nodiscard]] bool makes_progress(PolygonList parts, std::span<const Side> sides);

/// Shared by the threads of one build.
class Separators {
 public:
  /// `given` is in the input's coordinates. `face_objects` may be empty, and then no plane is looked for.
  Separators(std::span<const Plane> given, std::span<const std::uint32_t> face_objects, const Grid& grid, double slack);

  [[nodiscard]] bool empty() const { return given_.empty() && face_objects_.empty(); }

  /// A plane with parts on both sides that cuts none, and each part's side of it; or null.
  [[nodiscard]] const GridPlane* find(PolygonList parts, Arena& arena, std::span<Side> sides);

  /// The indices of the given planes that no node took.
  [[nodiscard]] std::vector<std::size_t> unused() const;

 private:
  [[nodiscard]] bool separates(PolygonList parts, const GridPlane& plane, std::span<Side> sides) const;

  std::vector<std::optional<GridPlane>> given_;  ///< None for a plane that misses the grid.
  std::vector<std::atomic<bool>> taken_;
  std::span<const std::uint32_t> face_objects_;
  double slack_;
};

}  // namespace partita
