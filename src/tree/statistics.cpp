#include <algorithm>

#include "partita/inspect.h"

namespace partita {

TreeStatistics statistics_of(const TreeView& tree) {
  TreeStatistics statistics;
  std::vector<std::uint32_t> leaves_below(tree.nodes.size());
  const auto leaves_at = [&](Slot slot) { return is_leaf(slot) ? 1 : leaves_below[static_cast<std::size_t>(slot)]; };
  std::uint64_t smaller_sides = 0;
  std::uint64_t both_sides = 0;  // Each leaf counts once for each node above it, so this is also the sum of depths.
  for (std::size_t i = tree.nodes.size(); i-- > 0;) {
    const Node& node = tree.nodes[i];
    leaves_below[i] = leaves_at(node.front) + leaves_at(node.back);
    both_sides += leaves_below[i];
    smaller_sides += std::min(leaves_at(node.front), leaves_at(node.back));
    if (node.fragment_count() == 0 && !is_leaf_kind(tree.info.kind)) ++statistics.separators;
  }
  for (const Leaf& leaf : tree.leaves) statistics.solid_leaves += leaf.solid() ? 1 : 0;
  statistics.mean_leaf_depth = static_cast<double>(both_sides) / tree.leaf_count();
  statistics.balance = both_sides == 0 ? 0.5 : static_cast<double>(smaller_sides) / static_cast<double>(both_sides);
  return statistics;
}

}  // namespace partita
