// Convex outlines round points and pieces that lie on one plane.
#pragma once

#include <span>
#include <vector>

#include "geom/corners.h"

namespace partita {

/// Replaces `hull` with the corners round `points`, counter-clockwise. There must be a point; they are reordered.
void find_convex_hull(std::span<Vec2> points, std::vector<Vec2>& hull);

struct PieceHull {
  Corners corners;    ///< Counter-clockwise round the normal, and on the plane.
  double filled = 0;  ///< The area of its pieces.
};

/// A few hulls that hold all the pieces, each at most `looseness` times as large as those in it. The pieces are convex
/// polygons on `plane`, and are reordered.
std::vector<PieceHull> tight_hulls(std::span<Corners> pieces, const Plane& plane, double looseness);

}  // namespace partita
