// What the opaque fragments that lie on portals leave open of them.
#pragma once

#include <span>
#include <vector>

#include "vis/cell_lists.h"

namespace partita {

/// Each portal becomes its open parts, which may be many or none. Cracks as narrow as rounding count as shut. Each cell
/// of `graph` is, or is in, the cell of `lists` that `listed_as` gives. Call it inside `with_threads`.
PortalGraph open_parts(const PortalGraph& graph, std::span<const std::uint32_t> listed_as, const TreeView& tree,
                       const CellLists& lists, const std::vector<bool>& opaque);

}  // namespace partita
