// The leaves and the fragments that a box, a sphere or a capsule touches. Nothing here allocates or recurses.
#pragma once

#include <utility>

#include "partita/runtime/body.h"
#include "partita/runtime/steps.h"

namespace partita {
namespace detail {

/// Calls `visit(slot)`, in tree order, for each leaf that a region may reach and each node whose plane it touches.
/// `reaches_front(plane)` takes local coordinates. It goes back up by the parent links, so it needs no stack.
template <class ReachesFront, class Visitor>
bool walk_region(const TreeView& tree, ReachesFront&& reaches_front, Visitor&& visit) {
  std::uint32_t forks = 0;  // Nodes whose back is still to be searched.
  for (Slot slot = tree.root(), parent = kNoParent;;) {
    while (!is_leaf(slot)) {
      const Node& node = tree.nodes[static_cast<std::size_t>(slot)];
      const Plane plane = tree.plane(node.plane);
      const bool in_front = reaches_front(plane);
      if (in_front && reaches_front(plane.flipped())) {
        ++forks;
        if (!wants_more(visit, slot)) return false;
      }
      parent = std::exchange(slot, in_front ? node.front : node.back);
    }
    if (!wants_more(visit, slot)) return false;
    for (;; slot = std::exchange(parent, tree.nodes[static_cast<std::size_t>(parent)].parent)) {
      if (forks == 0 || parent == kNoParent) return true;
      const Node& node = tree.nodes[static_cast<std::size_t>(parent)];
      if (slot != node.front || !reaches_front(tree.plane(node.plane).flipped())) continue;
      slot = node.back;
      --forks;
      break;
    }
  }
}

/// A body in a tree's local space. In a 2D tree it is seen from above.
struct PlacedBody {
  Body body;
  Vec3 center;
  bool is_valid;

  PlacedBody(const TreeView& tree, const Body& shape, Vec3 place) noexcept;

  [[nodiscard]] bool touches(const TreeView& tree, const Fragment& fragment) const noexcept;

  template <class Visitor>
  bool walk(const TreeView& tree, Visitor&& visit) const {
    const auto reaches_front = [&](const Plane& plane) {
      return plane.distance(center) + body.reach(plane.normal) >= -2 * tree.info.tolerance;
    };
    return is_valid && walk_region(tree, reaches_front, visit);
  }
};

}  // namespace detail

/// Calls `visit(leaf index)`, in rising order, for each leaf that the body touches. Only planes are tested, so a leaf
/// whose corner is near may be among them. Returns false if a visitor that returns false ended it, or if the query is
/// invalid.
template <class Visitor>
bool for_each_leaf_near(const TreeView& tree, const Body& body, Vec3 center, Visitor&& visit) {
  return detail::PlacedBody(tree, body, center).walk(tree, [&](Slot slot) {
    return !is_leaf(slot) || detail::wants_more(visit, leaf_of(slot));
  });
}

/// The same for exactly the fragments that it touches, passable ones too.
template <class Visitor>
bool for_each_fragment_touching(const TreeView& tree, const Body& body, Vec3 center, Visitor&& visit) {
  const detail::PlacedBody placed(tree, body, center);
  return placed.walk(tree, [&](Slot slot) {
    const FragmentRun run = tree.fragments_at(slot);
    for (std::uint32_t index = run.first; index < run.end; ++index) {
      if (placed.touches(tree, tree.fragments[index]) && !detail::wants_more(visit, index)) return false;
    }
    return true;
  });
}

}  // namespace partita
