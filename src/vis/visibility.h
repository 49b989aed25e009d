// Which cells may see which: the potentially visible set.
#pragma once

#include "partita/context.h"
#include "partita/vis_options.h"
#include "vis/bit_rows.h"
#include "vis/portal_graph.h"

namespace partita {

/// Cells are grouped into clusters, which are numbered in no useful order. Sight is mutual, and a cluster sees itself.
struct Visibility {
  std::uint32_t cluster_count = 0;
  std::vector<std::uint32_t> cluster_of_cell;
  BitRows rows;

  [[nodiscard]] bool sees(std::uint32_t cell, std::uint32_t other) const {
    return rows.has(cluster_of_cell[cell], cluster_of_cell[other]);
  }

  /// A row for each of the 64 clusters from `first`, a multiple of 64, with a column for each entry of `clusters`.
  [[nodiscard]] BitRows seen_from(std::size_t first, std::span<const std::uint32_t> clusters) const;
};

/// Cells must be convex, and every corner finite. Call it inside `with_threads`.
Visibility compute_visibility(const PortalGraph& cells, const VisOptions& options, const Context& context);

}  // namespace partita
