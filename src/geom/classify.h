// Lists of polygons against a plane, and against each other's planes.
#pragma once

#include <span>

#include "geom/part.h"
#include "geom/polygon.h"

namespace partita {

using PolygonPart = Part<Polygon>;
using PolygonList = std::span<const PolygonPart>;

/// Writes each polygon's side of `plane`. A corner within `slack` grid steps counts as on it. `slack` is 0, which is
/// exact, or at least 1; a polygon that is said to span the plane truly does.
void classify(PolygonList polygons, const GridPlane& plane, double slack, std::span<Side> sides);

/// Coplanar pairs are ignored, so a list on one plane is both.
struct Convexity {
  bool inward = true;   ///< Every polygon is in front of every other: a room.
  bool outward = true;  ///< Every polygon is behind every other: an object.
};

[[nodiscard]] Convexity convexity_of(PolygonList polygons, double slack);

}  // namespace partita
