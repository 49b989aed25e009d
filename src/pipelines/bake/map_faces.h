// The faces of a map's model that can be seen, as few as possible, and the cells that they were found with.
#pragma once

#include "pipelines/quake/node_faces.h"

namespace partita::baking {

struct ModelFaces {
  /// The cells are also divided along `dividers`, which must outlive this.
  ModelFaces(const quake::HullInput& input, std::span<const Polygon* const> dividers);

  Boundary boundary;
  std::unique_ptr<const CellTree> cells;
  /// For each of its leaves.
  std::vector<std::uint32_t> fills;
  /// The `face` of each is a place in the scene's looks.
  std::vector<const Polygon*> polygons;
  std::vector<Arena> storage;
};

/// An exact copy that belongs to `face`. Null if it would leave the grid.
const Polygon* moved(const Polygon& polygon, GridPoint shift, std::uint32_t face, Arena& arena);

}  // namespace partita::baking
