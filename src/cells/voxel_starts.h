// Where the search for a point may start, in each voxel of a solid tree.
#pragma once

#include <span>

#include "partita/runtime/tree_view.h"

namespace partita {

/// Fills in `QueryIndexView::starts`.
void find_voxel_starts(const TreeView& tree, const IndexInfo& info, std::span<Slot> starts);

}  // namespace partita
