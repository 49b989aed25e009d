// The rows that a tree stores: for each empty leaf, what it may see and what it may hear.
#pragma once

#include "partita/runtime/visibility_records.h"
#include "vis/row_coding.h"
#include "vis/visibility.h"

namespace partita {

struct LeafRows {
  RowTable table;
  std::uint32_t sight_rows = 0;  ///< They come first.
};

/// `leaves` has a record for each cell, and gets the indices of its rows. Call it inside `with_threads`.
LeafRows leaf_rows(const Visibility& visibility, std::span<VisLeaf> leaves, const Context& context);

}  // namespace partita
