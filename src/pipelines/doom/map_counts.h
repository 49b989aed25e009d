// What a map holds, and which engines can load that.
#pragma once

#include "formats/doom/node_tree.h"
#include "partita/doom.h"

namespace partita::doom {

/// Either tree may be absent.
[[nodiscard]] MapCounts counts_of(const Map& map, const MapLumps& lumps, const std::optional<NodeTree>& plain,
                                  const std::optional<NodeTree>& gl);

/// "needs a source port, for 40000 segs". Some limit must be passed.
[[nodiscard]] std::string port_need(const MapCounts& counts);

}  // namespace partita::doom
