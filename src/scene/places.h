// Where things that are not in a tree belong in its order. Each subtree's fragments take one run of ranks, so going
// down the tree is enough to count those that come before a place.
#pragma once

#include "geom/plane.h"
#include "partita/runtime/viewpoint.h"

namespace partita::scene {

struct TreePlace {
  Slot slot;
  /// How many fragments are drawn before any at or below the slot.
  std::uint32_t rank;
};

struct NodePlaces {
  BothSides<TreePlace> children;
  /// For what lies on the plane: just after the node's own fragments, so that a decal shows.
  std::uint32_t on_plane;
  bool eye_in_front;
};

/// `place` is at a node of a node tree.
inline NodePlaces places_below(const TreeView& tree, const Viewpoint& eye, TreePlace place) {
  const Node& node = tree.nodes[static_cast<std::size_t>(place.slot)];
  const bool eye_in_front = eye.in_front_of(tree, node.plane);
  const std::uint32_t near =
      place.rank + tree.subtree_count(eye_in_front ? node.back : node.front) + node.fragment_count();
  return {{{node.front, eye_in_front ? near : place.rank}, {node.back, eye_in_front ? place.rank : near}},
          near,
          eye_in_front};
}

/// How many fragments are drawn before a point. One that lies on a face comes after it.
inline std::uint32_t rank_of_point(const TreeView& tree, const Viewpoint& eye, Vec3 point) {
  TreePlace place{tree.root(), 0};
  while (!is_leaf(place.slot)) {
    const NodePlaces below = places_below(tree, eye, place);
    const double height =
        tree.plane(tree.nodes[static_cast<std::size_t>(place.slot)].plane).distance(tree.to_local(point));
    const bool in_front = std::abs(height) <= tree.info.tolerance ? below.eye_in_front : height > 0;
    place = in_front ? below.children.front : below.children.back;
  }
  return place.rank;
}

}  // namespace partita::scene
