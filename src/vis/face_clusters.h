// Groups of faces that a game draws or skips as one.
#pragma once

#include "partita/tree.h"

namespace partita {

/// `tree` with the names and faces of the clusters in `old`, listed in its own cells.
Tree with_clusters_of(const VisibilityView& old, const Tree& tree);

}  // namespace partita
