// The node builder, on one map.
#pragma once

#include "formats/doom/node_tree.h"
#include "partita/doom.h"

namespace partita::doom {

struct RebuiltMap {
  std::vector<Lump> lumps;
  std::vector<std::string> warnings;
  MapCounts counts;
};

/// Throws an `Error` that names the map. Call it inside `with_threads`.
[[nodiscard]] RebuiltMap rebuild_map(const MapLumps& old, const NodesOptions& options, bool wants_warnings,
                                     const Context& context);

/// With split vertices as exact as XNOD or XGL3 holds them. Throws `Error` if no line has a length and a side.
[[nodiscard]] NodeTree build_tree(const Map& map, NodeKind kind, const NodesOptions& options = {},
                                  const Context& context = {});

}  // namespace partita::doom
