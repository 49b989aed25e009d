// The cheap bound on what each passage sees: a flood through the portals that lie ahead of it and face away from it.
#pragma once

#include <vector>

#include "base/buffer.h"
#include "base/progress.h"
#include "vis/cell_sets.h"
#include "vis/frames.h"

namespace partita {

/// For each passage, the cells that lines through it may reach.
struct PassageSets {
  BlockLayout layout;
  std::vector<CellSet> sets;
  std::vector<Buffer<std::uint64_t>> storage;

  /// Makes `count` sets from `first` on, in one entry of `storage`. `row_of(i)` has every block of the i-th of them.
  template <class RowOf>
  void store(std::size_t entry, std::size_t first, std::size_t count, RowOf&& row_of) {
    std::size_t words = 0;
    for (std::size_t i = 0; i < count; ++i) {
      sets[first + i].blocks = CellSet::blocks_used(row_of(i), layout);
      words += sets[first + i].stored(layout).size();
    }
    std::uint64_t* room = (storage[entry] = Buffer<std::uint64_t>(words)).data();
    for (std::size_t i = 0; i < count; ++i) {
      CellSet& set = sets[first + i];
      set.words = room;
      set.assign(row_of(i), set.blocks, layout);
      room += set.stored(layout).size();
    }
  }
};

PassageSets first_bound(const FrameGraph& graph, Progress& progress);
/// About how many cells one of its sets has, from a sample.
std::size_t mean_first_bound(const FrameGraph& graph);

}  // namespace partita
