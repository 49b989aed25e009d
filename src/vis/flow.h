// Follows the lines through one passage from cell to cell, to find the cells that they reach (docs/visibility.md).
#pragma once

#include <memory>
#include <span>

#include "vis/first_bound.h"

namespace partita {

enum class FlowKind {
  kMerged,  ///< All the lines that reach one portal go on as one beam.
  kChains,  ///< Each chain of portals has a beam of its own. Tighter, and much slower.
};

/// For one thread. Keeps its scratch memory between sources.
class Flow {
 public:
  /// `bounds` may change between calls, but must never lack a cell that is seen.
  static std::unique_ptr<Flow> make(const FrameGraph& graph, const PassageSets& bounds, FlowKind kind);
  virtual ~Flow() = default;

  /// Writes to `seen` the cells of the source's bound that its lines may reach, or that are in `granted`, which
  /// need no proof. Both have every block. Returns a measure of the work done.
  virtual std::uint64_t run(Passage source, std::span<const std::uint64_t> granted, std::span<std::uint64_t> seen) = 0;
};

}  // namespace partita
