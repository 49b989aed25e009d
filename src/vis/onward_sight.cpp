#include "vis/onward_sight.h"

#include <deque>
#include <numeric>

namespace partita {
namespace {

/// `all` has room for every block, but only the set's own are used. Returns whether the set shrank.
bool narrow_to_exits(const FrameGraph& graph, PassageSets& bounds, Passage passage, std::span<std::uint64_t> all) {
  const BlockLayout& layout = bounds.layout;
  const std::size_t words = layout.words();
  CellSet& set = bounds.sets[passage];
  const std::uint32_t ahead = graph.into(passage);

  // First `all` holds the cells that no exit has accounted for, and `open` the blocks that may have any.
  std::uint64_t open = set.blocks;
  for_each_bit({&open, 1},
               [&](std::size_t block) { std::copy_n(set.block(block, layout), words, &all[block * words]); });
  all[ahead / 64] &= ~(std::uint64_t{1} << ahead % 64);
  const auto keep = [&](std::size_t block, std::uint64_t& used, auto kept_of) {
    std::uint64_t any = 0;
    for (std::size_t i = 0; i < words; ++i) any |= all[block * words + i] = kept_of(i, all[block * words + i]);
    if (any == 0) used &= ~(std::uint64_t{1} << block);
  };
  for (const FrameGraph::Exit exit : graph.exits(ahead)) {
    const CellSet& beyond = bounds.sets[exit.passage];
    const std::uint64_t shared = open & beyond.blocks;
    if (shared == 0 || exit.passage == (passage ^ 1) ||
        !bounds.sets[exit.passage ^ 1].has(graph.out_of(passage), layout))
      continue;
    for_each_bit({&shared, 1}, [&](std::size_t block) {
      keep(block, open,
           [seen = beyond.block(block, layout)](std::size_t i, std::uint64_t left) { return left & ~seen[i]; });
    });
    if (open == 0) return false;
  }

  std::uint64_t used = set.blocks;
  std::uint64_t lost = 0;
  for_each_bit({&set.blocks, 1}, [&](std::size_t block) {
    keep(block, used, [&, own = set.block(block, layout)](std::size_t i, std::uint64_t left) {
      lost |= left;
      return own[i] & ~left;
    });
  });
  if (lost != 0) set.assign(all, used, layout);
  return lost != 0;
}

}  // namespace

void keep_onward_sight(const FrameGraph& graph, PassageSets& bounds, Progress& progress) {
  // Cells whose ways in are to be looked at.
  std::deque<std::uint32_t> waiting(graph.cell_count());
  std::iota(waiting.begin(), waiting.end(), 0U);
  std::vector<bool> is_waiting(graph.cell_count(), true);
  std::vector<std::uint64_t> all(bounds.layout.total_words());
  for (std::size_t steps = 1; !waiting.empty(); ++steps) {
    const std::uint32_t cell = waiting.front();
    waiting.pop_front();
    is_waiting[cell] = false;
    for (const FrameGraph::Exit exit : graph.exits(cell)) {
      if (!narrow_to_exits(graph, bounds, exit.passage ^ 1, all)) continue;
      for (const std::uint32_t end : {cell, exit.into}) {
        if (!is_waiting[end]) waiting.push_back(end);
        is_waiting[end] = true;
      }
    }
    if (steps % 1024 == 0) progress.advance(0);
  }
}

}  // namespace partita
