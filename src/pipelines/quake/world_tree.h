// The tree of a compiled level's world.
#pragma once

#include <filesystem>

#include "formats/quake/bsp.h"
#include "vis/tree_portals.h"

namespace partita::quake {

inline Plane plane_of(const Bsp& bsp, const BspNode& node) {
  const BspPlane& plane = bsp.planes[node.plane];
  return {plane.normal.as<double>(), -plane.distance};
}

struct WorldTree {
  /// Throws `Error` if the tree has a leaf that the world does not count as its own. `path` is only for that.
  WorldTree(const std::filesystem::path& path, const Bsp& bsp);

  [[nodiscard]] const SplitNode& node(Slot slot) const { return nodes[static_cast<std::size_t>(slot)]; }

  /// The leaf below `slot` that holds `point`, or kNone if a plane on the way is nearer than `margin`.
  [[nodiscard]] std::uint32_t leaf_at(Vec3 point, Slot slot = 0, double margin = 0) const;

  /// In pre-order, and never empty. Leaves have the level's numbers.
  std::vector<SplitNode> nodes;
  std::vector<Slot> parents;
  /// The faces on each node's plane.
  std::vector<BspRange> faces;
};

}  // namespace partita::quake
