// A solid tree that stays exact, for cutting other polygons by.
#pragma once

#include "geom/classify.h"
#include "partita/context.h"
#include "tree/exact_tree.h"

namespace partita {

/// A solid node tree of closed, uncut `parts`, which it points to. Space outside a room is solid.
[[nodiscard]] ExactTree<Polygon> build_exact_solid(PolygonList parts, const Grid& grid, bool is_room,
                                                   const Context& context);

}  // namespace partita
