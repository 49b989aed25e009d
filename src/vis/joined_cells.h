// Makes one cell of the leaves of a tile that openings join. Flows then meet only the portals between tiles, which are
// few, yet a curved wall of many small faces still parts the inside from the outside.
#pragma once

#include <span>

#include "vis/areas.h"
#include "vis/cell_lists.h"

namespace partita {

struct JoinedCells {
  /// With no node whose leaves are all one cell. A cell may be many leaves.
  LeafCells cells;
  CellLists lists;
  std::vector<std::uint32_t> first_leaves;  ///< For each cell, one of the leaves that it was made of.
};

/// Each leaf of `fine` is a cell, with its areas in `leaves`. Only those that are wholly in one area are joined. A
/// portal no wider than `hairline` counts as shut. Call it inside `with_threads`.
JoinedCells join_cells(LeafCells fine, const CellLists& lists, std::span<const std::uint32_t> tile_of_leaf,
                       std::span<const VisLeaf> leaves, double hairline);

}  // namespace partita
