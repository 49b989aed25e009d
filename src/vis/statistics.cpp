#include <bit>

#include "partita/visibility.h"

namespace partita {

VisibilityStatistics visibility_statistics(const TreeView& tree) {
  const VisibilityView& vis = tree.visibility;
  if (vis.leaves.empty()) return {};
  const std::uint64_t leaves = vis.leaves.size();
  const std::uint64_t sight_rows = vis.info[0].sight_rows;
  std::vector<std::uint32_t> flags_in_row(vis.row_starts.size() - 1);
  for (std::uint32_t row = 0; row < flags_in_row.size(); ++row) {
    const std::span<const std::uint8_t> coded = vis.coded_row(row);
    for (std::size_t i = 0; i < coded.size(); i += coded[i] == 0 ? 2 : 1) flags_in_row[row] += std::popcount(coded[i]);
  }
  std::uint64_t flags = 0;
  for (const VisLeaf& leaf : vis.leaves) flags += flags_in_row[leaf.sight_row];
  return {.bytes_as_flags = leaves * leaves,
          .bytes_as_bits = leaves * vis.row_bytes(),
          .bytes_shared = sight_rows * vis.row_bytes(),
          .bytes_coded = vis.row_starts[sight_rows],
          .hearing_bytes = vis.rows.size() - vis.row_starts[sight_rows],
          .mean_visible_leaves = static_cast<double>(flags) / static_cast<double>(leaves)};
}

}  // namespace partita
