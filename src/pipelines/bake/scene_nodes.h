// A level's bodies, clusters and colliders as nodes, named and marked for engines (docs/bake.md).
#pragma once

#include "pipelines/bake/level.h"

namespace partita::baking {

/// Adds them to the level's scene, which then points to its meshes. The clusters are those of its tree, if it has any.
void add_nodes(Level& level);

}  // namespace partita::baking
