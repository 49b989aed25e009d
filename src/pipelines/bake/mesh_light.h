// Lightmaps for a tree, from whatever pieces of its faces are drawn.
#pragma once

#include "partita/lightmaps.h"
#include "pipelines/bake/lit_surfaces.h"

namespace partita::baking {

/// Throws `Error` if one is out of range.
void check_options(const LightmapOptions& options);

/// `tree` with new lightmaps. Call it inside `with_threads`.
Tree lit_tree(const Tree& tree, const PiecesToLight& pieces, const LightmapOptions& options, const Context& context);

}  // namespace partita::baking
