// The node builder, on a WAD in memory.
#pragma once

#include "formats/doom/wad.h"
#include "partita/doom.h"

namespace partita::doom {

/// Replaces the built lumps of its maps. Throws `Error`, and then leaves `wad` as it was.
NodesResult add_nodes(Wad& wad, const NodesOptions& options = {}, const Context& context = {});

}  // namespace partita::doom
