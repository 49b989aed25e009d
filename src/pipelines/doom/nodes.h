// The node builder, on a WAD or a map in memory.
#pragma once

#include <optional>

#include "formats/doom/node_tree.h"
#include "partita/doom.h"

namespace partita::doom {

/// Replaces the built lumps of its maps. Throws `Error`, and then leaves `wad` as it was.
NodesResult add_nodes(Wad& wad, const NodesOptions& options = {}, const Context& context = {});

/// With split vertices as exact as XNOD or XGL3 holds them. Throws `Error` if no line has a length and a side.
[[nodiscard]] NodeTree build_tree(const Map& map, NodeKind kind, const NodesOptions& options = {},
                                  const Context& context = {});

/// Either tree may be absent.
[[nodiscard]] MapCounts counts_of(const Map& map, const MapLumps& lumps, const std::optional<NodeTree>& plain,
                                  const std::optional<NodeTree>& gl);

}  // namespace partita::doom
