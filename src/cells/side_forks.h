// A small tree in the plane of a cell's side, which says what lies beyond each point of it.
#pragma once

#include <span>
#include <vector>

#include "cells/fork_tree.h"
#include "geom/corners.h"

namespace partita {

/// A convex part of a side, and what a ray finds there.
struct Patch {
  Corners corners;
  Link link;
};

/// `side` and the patches run counter-clockwise round `normal`. Where patches overlap the earlier wins, and walls must
/// come first. Answers are right for points that are over `margin` from every fork. The link is packed.
Link fork_side(const Corners& side, Vec3 normal, std::span<const Patch> patches, double margin, ForkTree& forks);

}  // namespace partita
