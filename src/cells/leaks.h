// Explains a leak: the holes that it goes through, a trail through each, and where that is narrowest.
#pragma once

#include <span>
#include <vector>

#include "cells/cell_graph.h"
#include "cells/opening.h"

namespace partita {

struct Seed {
  std::uint32_t index;  ///< In the caller's list.
  std::uint32_t leaf;
  Vec3 point;
};

/// Lengths are in grid steps.
struct WayOut {
  std::uint32_t seed = 0;
  std::vector<Vec3> trail;
  /// The seed stands outside the walls, so no hole is to blame.
  bool is_stray = false;
  /// None if the trail passes between no two walls.
  std::optional<Opening> narrowest;
};

/// `reached` is the flood from `seeds`, and includes the outside. `hairline` sets the scale of what is narrow.
std::vector<WayOut> find_ways_out(const CellGraph& graph, const std::vector<bool>& reached, std::span<const Seed> seeds,
                                  const SolidSet& walls, std::int32_t hairline, std::size_t most);

}  // namespace partita
