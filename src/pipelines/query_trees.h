// Which tree answers which query, when a file holds two.
#pragma once

#include "partita/tree_files.h"

namespace partita {

struct QueryTrees {
  explicit QueryTrees(const Tree& tree) : main(tree), for_bodies(collision_tree_of(tree).value_or(tree)) {}

  /// A point is solid where a body would be stuck.
  [[nodiscard]] const TreeView& for_solidity() const { return is_solid_kind(for_bodies.info.kind) ? for_bodies : main; }
  [[nodiscard]] bool has_collision_tree() const { return !main.collision.empty(); }

  Tree main;
  Tree for_bodies;
};

/// The input face of a fragment; kNone for kNone.
inline std::uint32_t input_face(const TreeView& tree, std::uint32_t fragment) {
  return fragment == kNone ? kNone : tree.fragments[fragment].face;
}

}  // namespace partita
