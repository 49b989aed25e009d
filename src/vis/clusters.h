// Merges neighbouring cells that see much the same, so that open ground needs no hand-placed detail.
#pragma once

#include <vector>

#include "partita/context.h"
#include "vis/frames.h"

namespace partita {

struct Clusters {
  std::uint32_t count = 0;
  /// Clusters are in the order of their first cells.
  std::vector<std::uint32_t> of_cell;

  static Clusters one_for_each(std::uint32_t cells);
};

/// Stops at `most` clusters, or when no two have a portal between them.
Clusters merge_cells(const FrameGraph& graph, std::uint32_t most, const Context& context);

}  // namespace partita
