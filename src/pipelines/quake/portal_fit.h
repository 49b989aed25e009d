// Whether a portal file belongs to a level.
#pragma once

#include <optional>
#include <string>

#include "formats/quake/portals.h"
#include "pipelines/quake/world_tree.h"

namespace partita::quake {

/// Says why `file` is not this level's, if it is not. Portals that are wound the wrong way get their clusters swapped.
[[nodiscard]] std::optional<std::string> fit_portals(const Bsp& bsp, const WorldTree& tree, PortalFile& file);

}  // namespace partita::quake
