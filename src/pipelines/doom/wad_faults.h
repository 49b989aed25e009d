// Judging what a builder has left in a WAD.
#pragma once

#include "formats/doom/node_tree.h"

namespace partita::doom {

struct StoredTree {
  /// Absent if there is none, or it cannot be read.
  std::optional<NodeTree> tree;
  /// Why it cannot be read, or the first sign that the map has been edited since it was built; or empty.
  std::string fault;
};

[[nodiscard]] StoredTree stored_tree(const MapLumps& lumps, const Map& map, NodeKind kind);

}  // namespace partita::doom
