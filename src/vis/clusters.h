// Merges neighbouring cells, so that open ground needs no hand-placed detail.
#pragma once

#include <vector>

#include "vis/portal_graph.h"

namespace partita {

struct Clusters {
  std::uint32_t count = 0;
  /// Clusters are in the order of their first cells.
  std::vector<std::uint32_t> of_cell;
};

/// Stops at `most` clusters, or when no two have a portal between them. 0 merges none.
Clusters merge_cells(const PortalGraph& graph, std::uint32_t most);

}  // namespace partita
