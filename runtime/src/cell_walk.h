// The quick way for a ray: from the open cell that holds its start, out through one side after another (Havran, Bittner
// and Zára 1998 call the links ropes). It works in floats, and gives up on any close call.
#pragma once

#include "partita/runtime/body.h"
#include "partita/runtime/ray.h"

namespace partita::detail {

/// The tree must have clearings. The hit is `kInvalid` if the ray is, or if the tree must be asked instead;
/// its fraction then says how far the way is known to be clear. With `wants_any`, only the kind of a hit counts.
Hit walk_cells(const TreeView& tree, const Ray& ray, bool wants_any) noexcept;

struct ClearWay {
  /// The fraction at which the body first comes near a side of the cell that it starts in.
  double until = 0;
  /// A fragment on that side. If the body meets its face, it meets nothing sooner.
  std::uint32_t wall = kNone;
};

ClearWay way_in_clearing(const TreeView& tree, const Body& body, Vec3 from, Vec3 motion) noexcept;

}  // namespace partita::detail
