// How wide the space between walls is, at a point.
#pragma once

#include <optional>
#include <vector>

#include "cells/solid_set.h"

namespace partita {

/// Lengths are in grid steps.
struct Opening {
  Vec3 middle;
  double width = 0;
  /// Those on both sides of it, in any direction, in rising order.
  std::vector<std::uint32_t> walls{};
};

/// The shortest line through `point` from wall to wall, along an axis or towards a near wall, if it is under
/// `widest`.
std::optional<Opening> opening_at(const SolidSet& walls, Vec3 point, double widest);

/// In how many of the six directions along the axes there is a wall.
int sides_walled(const SolidSet& walls, Vec3 point);

}  // namespace partita
