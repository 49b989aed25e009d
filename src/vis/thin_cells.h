// Keeps sight from being lost in cells that are thinner than the flow resolves.
//
// A slanted wall that rounding has bent leaves such cells wherever its planes run on through open space. The flow takes
// their two sides as one plane, and lets no line through both.
#pragma once

#include "vis/portal_graph.h"

namespace partita {

/// Adds a portal straight across, wherever portals lie face to face with almost nothing between them.
PortalGraph with_thin_cells_bridged(PortalGraph graph);

}  // namespace partita
