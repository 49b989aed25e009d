// Cells for any mesh, open ones too: the large opaque faces divide space, every opaque face on a portal narrows it, and
// each fragment is listed in the cells that it touches.
#pragma once

#include "partita/vis_options.h"
#include "vis/areas.h"
#include "vis/cell_lists.h"

namespace partita {

/// What a tree stores of such cells.
struct OwnCells {
  std::vector<Node> nodes;
  std::vector<Plane> planes;
  CellLists lists;
};

/// Cells with their areas, ready for the flow.
struct DividedSpace {
  PortalGraph graph;
  std::vector<std::uint32_t> columns;
  std::vector<VisLeaf> leaves;  ///< With no rows yet.
  Areas areas;
  OwnCells own;
};

/// Call it inside `with_threads`.
DividedSpace divide_by_occluders(const TreeView& tree, const Box& bounds, const DoorShapes& doors,
                                 const VisOptions& options);

}  // namespace partita
