// How facets hang together. A *surface* is facets that lie side by side on the page and share their edges in space. It
// ends at *contours*: borders, and silhouettes where it folds back.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "draw/vector/facets.h"

namespace partita::draw {

struct Surfaces {
  /// With `layer_of`, a surface also ends where its facets' layer changes.
  Surfaces(const Facets& facets, const Viewport& viewport, std::span<const std::uint32_t> layer_of = {});

  /// Each is a segment in the plane of its facet, and has no box.
  Facets contours;
  /// For each contour, that facet.
  std::vector<std::uint32_t> contour_facets;
  /// For each facet, the first of its surface.
  std::vector<std::uint32_t> heads;
};

}  // namespace partita::draw
