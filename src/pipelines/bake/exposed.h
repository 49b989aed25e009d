// The faces of a mesh, less what is buried in its solids or pressed against them. Every cut and side test is exact.
#pragma once

#include "pipelines/bake/shells.h"

namespace partita::baking {

enum class ExposedTo {
  kSight,  ///< Only opaque solids hide.
  kTouch,  ///< Every solid does, and so does a room that is the only one.
};

struct ExposedPieces {
  std::vector<const Polygon*> polygons;
  /// For each polygon, the place in the input of the part that it is from. They rise.
  std::vector<std::uint32_t> places;
  std::vector<Arena> storage;
};

/// A door moves, so it hides only its own faces, and only it hides them.
ExposedPieces exposed_pieces(const SnappedInput& input, std::span<const Shell> shells, ExposedTo sense,
                             std::int32_t weld);

}  // namespace partita::baking
