// The rows of visibility and the ambient sound levels of a level in memory.
#pragma once

#include "formats/quake/bsp.h"
#include "formats/quake/portals.h"
#include "partita/quake_vis.h"

namespace partita::quake {

/// Sets the visibility lump, and each leaf's row and sounds. `portals` must be this level's. Call it inside
/// `with_threads`.
VisResult add_visibility(Bsp& bsp, const PortalFile& portals, const LevelVisOptions& options, const Context& context);

/// The row at a leaf's `visibility_offset`, with a bit for each leaf but the first. As in an engine, a leaf with no
/// sound row sees everything.
std::vector<std::uint8_t> stored_row(const Bsp& bsp, std::int32_t offset);

}  // namespace partita::quake
