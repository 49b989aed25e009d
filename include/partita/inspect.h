// Measuring a tree, and proving it sound.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "partita/context.h"
#include "partita/runtime/tree_view.h"

namespace partita {

/// What `TreeInfo` and the sizes of the arrays do not already say.
struct TreeStatistics {
  std::uint32_t separators = 0;  ///< Nodes of a node tree that hold no fragment.
  std::uint32_t solid_leaves = 0;
  double mean_leaf_depth = 0;
  /// The smaller sides' share of all that lies below the nodes, in leaves: 0.5 is perfect, and a list is near 0.
  double balance = 0;
};

[[nodiscard]] TreeStatistics statistics_of(const TreeView& tree);

/// One line for each fault, up to `max_faults`; none if the tree is sound. Beyond what opening a file checks, this
/// proves that each fragment is convex, lies on its plane and faces as that does, that
/// it is on the right side of every plane above it, that leaves hold convex sets, and that bounds hold their subtrees.
/// Together these make every drawing order right, to within `info.tolerance`. Solid flags are taken as they are.
[[nodiscard]] std::vector<std::string> find_faults(const TreeView& tree, std::size_t max_faults = 20,
                                                   const Context& context = {});

}  // namespace partita
