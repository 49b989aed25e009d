// Moving faces, dropped through a tree that stays as it is (Fuchs, Abram and Grant 1983).
#pragma once

#include <vector>

#include "partita/context.h"
#include "partita/tree.h"

namespace partita::scene {

struct Dropped {
  /// Its upper planes are the fixed tree's.
  Tree tree{};
  /// For each of its fragments, how many fixed ones are drawn before it.
  std::vector<std::uint32_t> fixed_ranks{};
};

/// `fixed` is a node tree, and `mesh` is valid. Faces that the view culls as back faces are left out.
[[nodiscard]] Dropped drop_through(const TreeView& fixed, const Mesh& mesh, const View& view, const Context& context);

}  // namespace partita::scene
