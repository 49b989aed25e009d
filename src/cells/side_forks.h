// A small tree in the plane of a cell's side, which says what lies beyond each point of it.
#pragma once

#include <span>
#include <vector>

#include "geom/corners.h"
#include "partita/runtime/index_records.h"

namespace partita {

/// A convex part of a side, and what a ray finds there.
struct Patch {
  Corners corners;
  Link link;
};

/// Appends a fork, unless both ways lead to the same place.
Link add_fork(const Plane& plane, Link front, Link back, std::vector<Fork>& forks);

/// `side` and the patches run counter-clockwise round `normal`. Where patches overlap the earlier wins, and walls must
/// come first. Answers are right for points that are over `margin` from every fork.
Link fork_side(const Corners& side, Vec3 normal, std::span<const Patch> patches, double margin,
               std::vector<Fork>& forks);

}  // namespace partita
