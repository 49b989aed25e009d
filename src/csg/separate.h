// Separating axes for pairs of triangles.
#pragma once

#include "csg/soup.h"
#include "geom/box_index.h"

namespace partita::csg {

/// Keeps the pairs of triangles that no axis is found to separate.
void drop_apart(const Soup& soup, std::vector<BoxIndex::Pair>& pairs);

}  // namespace partita::csg
