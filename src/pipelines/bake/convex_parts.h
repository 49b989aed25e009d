// Convex solids that cover a mesh's closed shells.
//
// The solid in a subtree is wrapped in one convex part. The wrap that stands farthest off the surface gives way to
// those of its two children, and so on. A subtree whose solid is convex is wrapped exactly, so its cells are never
// parted.
#pragma once

#include "geom/polytope.h"
#include "pipelines/bake/shells.h"

namespace partita::baking {

/// A room's walls are made this many times thinner than it is long.
inline constexpr std::int32_t kWallsAcrossRoom = 32;

/// Lengths are in grid steps.
struct ConvexParts {
  /// For each shell. The first room has those of all rooms.
  std::vector<std::vector<Polytope>> solids;
  /// About how far they stand off the surface, at most.
  double error = 0;
  Arena storage;
};

struct ConvexLimits {
  /// It stops at this many parts, or when none is off by more than `tolerance`.
  std::size_t count;
  double tolerance;
  /// But goes on with a room until within this, since a loose wrap of its walls would fill it.
  double room_tolerance;
};

ConvexParts convex_parts(std::span<const Shell> shells, const Grid& grid, const ConvexLimits& limits);

}  // namespace partita::baking
