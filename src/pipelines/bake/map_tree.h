// A map's cells as a solid leaf tree: the tree that found the faces is the one that is saved.
#pragma once

#include "pipelines/bake/level.h"
#include "pipelines/bake/map_faces.h"

namespace partita::baking {

/// Polygon k belongs to face k of `names`, which has materials and objects but no corners. Object 0 is the world. A
/// face of the world is passable unless there is solid behind it, and those of objects that are not fixed are passable
/// and have two sides.
Tree tree_of_cells(const ModelFaces& world, std::span<const Polygon* const> polygons, const Mesh& names,
                   const std::vector<bool>& fixed_objects, const quake::Scale& scale, const Axes& axes);

}  // namespace partita::baking
