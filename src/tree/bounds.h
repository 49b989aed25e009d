// Boxes and spheres around subtrees.
#pragma once

#include "partita/build.h"
#include "tree/flat_arrays.h"

namespace partita {

/// Sets the box of the whole tree, and the bounds of each node and, in a leaf tree, each leaf. `tree` is a view
/// of `flat`, and needs no planes.
void add_bounds(const TreeView& tree, BoundsKind kind, FlatArrays& flat);

}  // namespace partita
