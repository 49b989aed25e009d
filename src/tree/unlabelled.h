// A solid leaf tree for a caller that knows what is solid.
#pragma once

#include "partita/build.h"
#include "tree/snapped_input.h"

namespace partita {

/// As `build_tree`, but the mesh need not be closed, and no leaf is marked solid.
[[nodiscard]] Tree build_unlabelled_tree(const Mesh& mesh, const BuildOptions& options, const Context& context);
/// The same for polygons that are already exact, whose faces are those of `names`, a mesh with no corners.
[[nodiscard]] Tree build_unlabelled_tree(const SnappedInput& input, const Mesh& names, const Context& context);

/// The tree with its leaves labelled; and with these flags for `TreeView::passable`, if there are any.
[[nodiscard]] Tree with_leaves(const Tree& tree, std::vector<Leaf> leaves, std::vector<std::uint8_t> passable = {});

}  // namespace partita
