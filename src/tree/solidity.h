// Which leaves are solid, from exact winding numbers.
//
// "Behind the last face is solid" fails where shells overlap or touch. Instead, each node links one leaf in front of it
// to one behind it across a patch of its plane, and the faces that cover the patch give the change in winding number.
// These links span all leaves, and a leaf outside the model has winding number 0.
#pragma once

#include <optional>

#include "geom/polygon.h"
#include "partita/context.h"
#include "tree/exact_tree.h"

namespace partita {

/// Sets every leaf's flag. The input must be closed and the tree cut exactly. If the input is a room, space outside it
/// is solid. Returns a place, in grid steps, where the surface crosses itself or is inside out, if there is one.
std::optional<Vec3> label_solid_leaves(ExactTree<Polygon>& tree, int dimensions, bool is_room, const Context& context);

}  // namespace partita
