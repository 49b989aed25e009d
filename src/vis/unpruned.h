// Flows that need no first bound. Each costs what its source sees, where a flood may cover half the level.
#pragma once

#include "base/progress.h"
#include "vis/flow.h"

namespace partita {

/// A row for each of `count` passages that are spread over the level: roughly the cells that it sees. Adds `share` to
/// `progress` in all.
BitRows sample_sight(const FrameGraph& graph, std::size_t count, Progress& progress, double share);

/// Roughly how many cells can be seen through a portal. A flow takes time with the square of that.
std::size_t mean_sight(const PortalGraph& cells, const Context& context);

/// `first_bound`; or, if each passage sees a tiny part of a large level, a flow from each, which is then quicker.
/// Those flows are also far tighter, so a short flood takes their place only if the bound `is_narrowed_later`.
PassageSets quickest_bound(const FrameGraph& graph, bool is_narrowed_later, const Context& context);

}  // namespace partita
