// The portals of least total area that part some cells from the outside. In a leaking level, those are its holes.
#pragma once

#include <span>
#include <vector>

#include "cells/cell_graph.h"

namespace partita {

/// Which cells are on the side of `sources`. Only cells that are `open` take part. Areas are counted in squares of
/// `unit` grid steps.
std::vector<bool> inner_side_of_least_cut(const CellGraph& graph, const std::vector<bool>& open,
                                          std::span<const std::uint32_t> sources, double unit);

}  // namespace partita
