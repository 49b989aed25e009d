// Follows the lines through one passage from cell to cell, to find the cells that they reach (docs/visibility.md).
#pragma once

#include <memory>
#include <span>

#include "vis/first_bound.h"

namespace partita {

/// For one thread. Keeps its scratch memory between sources.
class Flow {
 public:
  virtual ~Flow() = default;

  /// Writes to `seen` the cells of the source's bound that its lines may reach, or that are in `granted`, which
  /// need no proof. Both have every block.
  virtual void run(Passage source, std::span<const std::uint64_t> granted, std::span<std::uint64_t> seen) = 0;
};

/// `bounds` may change between runs, but must never lack a cell that is seen. If it has no sets, nothing is
/// pruned or granted.
using MakeFlow = std::unique_ptr<Flow>(const FrameGraph& graph, const PassageSets& bounds);

/// All the lines that reach one portal go on as one beam.
MakeFlow make_merged_flow;
/// The same, but no beam is expanded twice, so it may miss cells. Only for estimates.
MakeFlow make_rough_flow;
/// Each chain of portals has a beam of its own. Tighter, and slower. It needs `bounds` to have sets.
MakeFlow make_chain_flow;

}  // namespace partita
