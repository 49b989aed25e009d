// Boxes and spheres around subtrees.
#pragma once

#include "partita/build.h"
#include "tree/flat_arrays.h"

namespace partita {

/// Sets the box of the whole tree, and the bounds of each node and, in a leaf tree, each leaf.
void add_bounds(FlatArrays& flat, BoundsKind kind);

}  // namespace partita
