// Closing up the threads and skins that are left where faces on a slant were meant to be flush. Rounding makes those
// cross themselves, so each later Boolean would cut them finer, without end.
#pragma once

#include <functional>

#include "csg/faces.h"

namespace partita::csg {

struct SliverRules {
  /// Points past its own are new.
  const Soup& soup;
  /// A triangle that is no wider is a sliver.
  double width;
  /// Whether a face from one triangle of the soup may spread over one from another in its plane.
  std::function<bool(std::uint32_t, std::uint32_t)> are_alike;
};

[[nodiscard]] bool has_sliver(const Faces& faces, std::span<const Vec3> positions, double width);

/// Moves corners of slivers, and new points next to those, onto a neighbour wherever that changes the solid by no more
/// than the width, and the point is `movable`. Each face that changed becomes triangles, which may have no area, and
/// its corners are marked.
void close_slivers(Faces& faces, std::span<const Vec3> positions, const SliverRules& rules,
                   std::span<const std::uint8_t> movable, std::span<std::uint8_t> marks);

}  // namespace partita::csg
