// A mesh or walls as exact polygons on a grid.
#pragma once

#include <cstdint>
#include <vector>

#include "geom/classify.h"
#include "geom/face_splitter.h"
#include "partita/walls.h"

namespace partita {

struct SnappedInput {
  Grid grid;
  std::vector<PolygonPart> parts{};  ///< In input order. A corner's label is its index among the mesh's corners.
  std::uint32_t dimensions = 3;
  std::uint32_t dropped_faces = 0;
  std::vector<Arena> storage{};
};

/// `mesh` must be valid. A face of an object that is flagged in `passable` also gets parts that face the other way.
[[nodiscard]] SnappedInput snap_faces(const Mesh& mesh, WholeFaces whole, const std::vector<bool>& passable = {});

/// Walls as a mesh of two-corner faces, with an object for each name. Throws `Error` for a number that is not finite.
[[nodiscard]] Mesh walls_as_mesh(std::span<const Wall> walls);

/// Throws `Error` for a wall of no length.
[[nodiscard]] SnappedInput snap_walls(const Mesh& walls, const std::vector<bool>& passable = {});

}  // namespace partita
