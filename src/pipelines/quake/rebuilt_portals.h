// Portals for a level that comes without its .prt.
#pragma once

#include "formats/quake/portals.h"
#include "pipelines/quake/world_tree.h"

namespace partita::quake {

/// Each leaf is a cluster. Throws `Error` if the level leaks; `path` is only for that.
[[nodiscard]] PortalFile rebuild_portals(const std::filesystem::path& path, const Bsp& bsp, const WorldTree& tree,
                                         bool see_through_liquids);

}  // namespace partita::quake
