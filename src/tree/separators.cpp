#include "tree/separators.h"

#include <algorithm>

#include "tree/object_gaps.h"

namespace partita {

bool makes_progress(PolygonList parts, std::span<const Side> sides) {
  Side occupied = Side::kOn;
  for (std::size_t i = 0; i < parts.size() && occupied != Side::kSpanning; ++i) {
    if (sides[i] != Side::kSpanning && !parts[i].used()) occupied = occupied | sides[i];
  }
  return occupied == Side::kSpanning;
}

Separators::Separators(std::span<const Plane> given, std::span<const std::uint32_t> face_objects, const Grid& grid,
                       double slack)
    : taken_(given.size()), face_objects_(face_objects), slack_(slack) {
  for (const Plane& plane : given) {
    const Plane in_steps{plane.normal, plane.distance(grid.origin()) / grid.step()};
    const Vec3 n = plane.normal;
    const bool meets_grid = std::abs(in_steps.offset) < (std::abs(n.x) + std::abs(n.y) + std::abs(n.z)) * kGridLimit;
    given_.push_back(meets_grid ? std::optional(GridPlane::nearest_to(in_steps)) : std::nullopt);
  }
}

bool Separators::separates(PolygonList parts, const GridPlane& plane, std::span<Side> sides) const {
  classify(parts, plane, slack_, sides);
  return std::ranges::find(sides, Side::kSpanning) == sides.end() && makes_progress(parts, sides);
}

const GridPlane* Separators::find(PolygonList parts, Arena& arena, std::span<Side> sides) {
  for (std::size_t i = 0; i < given_.size(); ++i) {
    if (!given_[i] || !separates(parts, *given_[i], sides)) continue;
    taken_[i] = true;
    return arena.keep(*given_[i]);
  }
  const std::optional<GridPlane> gap = face_objects_.empty() ? std::nullopt : find_object_gap(parts, face_objects_);
  return gap && separates(parts, *gap, sides) ? arena.keep(*gap) : nullptr;
}

std::vector<std::size_t> Separators::unused() const {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < taken_.size(); ++i) {
    if (!taken_[i]) indices.push_back(i);
  }
  return indices;
}

}  // namespace partita
