// The points where a surface is a simple sheet.
#pragma once

#include "csg/soup.h"

namespace partita::csg {

/// 1 for each point whose triangles, seen along some axis, all face it and go round once. Two triangles that share such
/// a point meet only at their common corners and edges, which spares the test of nearly every pair whose boxes touch.
std::vector<std::uint8_t> find_plain_points(const Soup& soup);

}  // namespace partita::csg
