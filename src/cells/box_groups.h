// Boxes round a tree's fragments, four to a group, for its query index.
#pragma once

#include <vector>

#include "partita/runtime/tree_view.h"

namespace partita {

/// The tree must have a fragment. Each group starts at a cache line.
std::vector<BoxGroup> box_groups_of(const TreeView& tree);

}  // namespace partita
