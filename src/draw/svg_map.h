// A 2D tree seen from above.
#pragma once

#include "draw/svg_text.h"
#include "partita/svg.h"

namespace partita::draw {

[[nodiscard]] Drawing draw_map(const TreeView& tree, const MapOptions& options);

}  // namespace partita::draw
