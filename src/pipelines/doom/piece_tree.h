// The exact tree of a map, on the core's builder. Every leaf is a convex set of pieces that face one sector.
#pragma once

#include "partita/doom.h"
#include "pipelines/doom/map_pieces.h"
#include "tree/exact_tree.h"

namespace partita::doom {

/// What every `NodePlane::plane` of such a tree points to.
struct Partition : GridPlane {
  Partition(const Divider& line, bool sets_aside) : GridPlane(line.plane()), divider(line), is_aside(sets_aside) {}

  Divider divider;
  /// Its back child has no area. It holds pieces that lie on the partition, but cannot share the leaf that they face.
  bool is_aside;
};

using PieceTree = ExactTree<LinePiece>;

inline const Partition& partition_of(const PieceTree& tree, std::size_t node) {
  return static_cast<const Partition&>(*tree.planes[node].plane);
}

inline std::span<const LinePiece* const> pieces_of(const PieceTree& tree, std::size_t leaf) {
  const Leaf& record = tree.leaves[leaf];
  return {tree.parts.data() + record.first_fragment, record.inward_count};
}

/// `map` must have a piece, and outlive the tree.
[[nodiscard]] PieceTree build_piece_tree(const MapPieces& map, NodeStrategy strategy, const Context& context);

}  // namespace partita::doom
