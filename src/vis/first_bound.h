// The cheap bound on what each passage sees: a flood through the portals that lie ahead of it and face away from it.
#pragma once

#include <vector>

#include "base/buffer.h"
#include "partita/context.h"
#include "vis/cell_sets.h"
#include "vis/frames.h"

namespace partita {

/// For each passage, the cells that lines through it may reach.
struct PassageSets {
  BlockLayout layout;
  std::vector<CellSet> sets;
  std::vector<Buffer<std::uint64_t>> storage;
};

PassageSets first_bound(const FrameGraph& graph, const Context& context);

}  // namespace partita
