// From the exact tree to the records of a file. Points are rounded here, once.
#pragma once

#include "formats/doom/node_tree.h"
#include "pipelines/doom/piece_tree.h"

namespace partita::doom {

/// The vertices up to the last that a line uses. Those after it are an old tree's; a UDMF map has none such.
[[nodiscard]] std::uint32_t own_vertex_count(const Map& map);

/// `format` is one of the three that are not GL.
[[nodiscard]] NodeTree plain_tree(const MapPieces& map, const PieceTree& exact, TreeFormat format);

/// Closed loops, in which segs that face each other share their ends and are partners. Its format is XGL3.
[[nodiscard]] NodeTree gl_tree(const MapPieces& map, const PieceTree& exact);

/// The last step of both, once the tree has its subsectors.
void add_node_records(const PieceTree& exact, bool is_whole, NodeTree& tree);

}  // namespace partita::doom
