// Which cells may see which: the potentially visible set.
#pragma once

#include "partita/context.h"
#include "partita/vis_options.h"
#include "vis/bit_rows.h"
#include "vis/portal_graph.h"

namespace partita {

/// Sight is mutual, and a cell sees itself.
struct Visibility {
  /// How many were left after merging.
  std::uint32_t cluster_count = 0;
  BitRows rows;

  [[nodiscard]] bool sees(std::uint32_t cell, std::uint32_t other) const { return rows.has(cell, other); }

  /// A row for each of the 64 cells from `first`, a multiple of 64, with a column for each entry of `cells`.
  [[nodiscard]] BitRows seen_from(std::size_t first, std::span<const std::uint32_t> cells) const;
};

/// Cells must be convex, and every corner finite. Call it inside `with_threads`.
Visibility compute_visibility(const PortalGraph& cells, const VisOptions& options, const Context& context);

}  // namespace partita
