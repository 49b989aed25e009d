// Which leaf holds a point, and whether it is solid.
#pragma once

#include <cstdint>

#include "partita/runtime/viewpoint.h"

namespace partita {

/// As `locate_leaf`, for a point that is known to lie at or below `slot`.
[[nodiscard]] inline std::uint32_t locate_leaf_below(const TreeView& tree, Slot slot, Vec3 point) noexcept {
  const Viewpoint place = Viewpoint::at(tree, point);
  while (!is_leaf(slot)) {
    const Node& node = tree.nodes[static_cast<std::size_t>(slot)];
    slot = place.in_front_of(tree, node.plane) ? node.front : node.back;
  }
  return leaf_of(slot);
}

/// The leaf that holds `point`, given in the input's coordinates. On a plane counts as in front of it.
[[nodiscard]] inline std::uint32_t locate_leaf(const TreeView& tree, Vec3 point) noexcept {
  return locate_leaf_below(tree, tree.root(), point);
}

/// Always false in a tree that is not of a solid kind. A point on the surface may be either.
[[nodiscard]] bool is_solid(const TreeView& tree, Vec3 point) noexcept;

}  // namespace partita
