// A line through a passage ends in the next cell, or goes on through one of that cell's other exits. So a passage sees
// only what those see, and of them only the ones that can look back into the cell that it leaves.
#pragma once

#include "base/progress.h"
#include "vis/first_bound.h"

namespace partita {

/// Drops cells from the sets until all obey that rule. What is left does not depend on the order of the work.
void keep_onward_sight(const FrameGraph& graph, PassageSets& bounds, Progress& progress);

}  // namespace partita
