// Every query of the runtime, at places on, in and far from a tree.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "partita/runtime/tree_view.h"

namespace partita::fuzz {

/// How many answers of each sort there were.
struct Tally {
  std::uint64_t visited = 0;
  std::uint64_t solid = 0;
  std::uint64_t hits = 0;
  std::uint64_t hidden = 0;
  /// Answers that break their contract, such as an index out of range.
  std::uint64_t faults = 0;
};

class EveryQuery {
 public:
  /// `tree` must outlive this.
  explicit EveryQuery(const TreeView& tree);

  /// Allocates nothing.
  Tally run(std::uint64_t seed, int rounds);

 private:
  const TreeView& tree_;
  std::vector<std::uint64_t> scratch_;
  std::vector<std::uint32_t> ranks_;
};

}  // namespace partita::fuzz
