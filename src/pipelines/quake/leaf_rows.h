// From portals to the rows and ambient sound levels of a level in memory.
#pragma once

#include "formats/quake/bsp.h"
#include "formats/quake/portals.h"
#include "partita/quake_vis.h"

namespace partita::quake {

/// Sets the visibility lump, and each leaf's row and sounds. `portals` must be this level's. Call it inside
/// `with_threads`.
VisResult add_visibility(Bsp& bsp, const PortalFile& portals, const LevelVisOptions& options, const Context& context);

}  // namespace partita::quake
