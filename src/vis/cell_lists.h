// The fragments that touch each cell of a tree that was not built from them.
#pragma once

#include <span>
#include <vector>

#include "partita/runtime/tree_view.h"
#include "vis/tree_portals.h"

namespace partita {

struct CellLists {
  std::vector<CellContents> cells;
  /// Those of a cell rise, and do not touch.
  std::vector<FragmentRun> runs;

  [[nodiscard]] std::span<const FragmentRun> runs_of(std::uint32_t cell) const {
    return std::span(runs).subspan(cells[cell].first_run, cells[cell].run_count);
  }
};

/// Each leaf of `nodes` is a cell. One that a fragment just misses lists it too. Call it inside `with_threads`.
CellLists list_fragments(const TreeView& tree, std::span<const SplitNode> nodes);

}  // namespace partita
