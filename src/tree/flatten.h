// From the exact tree to the flat one: the only place where built geometry is rounded.
#pragma once

#include "partita/build.h"
#include "tree/exact_tree.h"
#include "tree/snapped_input.h"

namespace partita {

/// `input` was snapped from `mesh`, and `tree` built from it with `slack` grid steps of play.
[[nodiscard]] Tree flatten(ExactTree<Polygon> tree, const SnappedInput& input, const Mesh& mesh,
                           const BuildOptions& options, double slack);

}  // namespace partita
