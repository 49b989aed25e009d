// The portal file of a sealed world: the openings between its clusters, which is all that vis needs.
#pragma once

#include "formats/quake/portals.h"
#include "pipelines/quake/hull_input.h"

namespace partita::quake {

/// `leaf_numbers` has, for each leaf of the tree, one of the `leaf_count` leaves of the level, or kNone.
PortalFile cluster_portals(const HullInput& input, const CellTree& tree, std::span<const std::uint32_t> fills,
                           std::span<const std::uint32_t> leaf_numbers, std::size_t leaf_count);

}  // namespace partita::quake
