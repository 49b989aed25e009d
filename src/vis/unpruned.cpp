#include "vis/unpruned.h"

#include "base/parallel.h"
#include "vis/clusters.h"

namespace partita {
namespace {

constexpr std::size_t kSightSamples = 32;

std::size_t mean_sight(const FrameGraph& graph, Progress& progress) {
  if (graph.passage_count() < kSightSamples) return graph.cell_count();
  const BitRows seen = sample_sight(graph, kSightSamples, progress, 0);
  std::size_t total = 0;
  for (std::size_t i = 0; i < kSightSamples; ++i) total += count_bits(seen[i]);
  return total / kSightSamples;
}

bool suits_beams(const FrameGraph& graph, bool is_narrowed_later, Progress& progress) {
  constexpr std::size_t kFewestCells = 4096;
  // A beam costs about as much as flooding this many cells, and then carrying them in every hope.
  constexpr std::size_t kCellsForABeam = 100;
  // Among winding corridors a flood soon ends, however large the level. Up to this width it is well the quicker.
  constexpr std::size_t kShortFloodInSights = 16;
  if (graph.cell_count() < kFewestCells) return false;
  const std::size_t sight = mean_sight(graph, progress);
  if (sight * kCellsForABeam >= graph.cell_count()) return false;
  return !is_narrowed_later || mean_first_bound(graph) > sight * kShortFloodInSights;
}

}  // namespace

BitRows sample_sight(const FrameGraph& graph, std::size_t count, Progress& progress, double share) {
  const PassageSets none{BlockLayout(graph.cell_count()), {}, {}};
  BitRows seen(count, 64 * none.layout.total_words());
  parallel_blocks(count, 16, [&](std::size_t begin, std::size_t end) {
    const std::unique_ptr<Flow> flow = make_rough_flow(graph, none);
    for (std::size_t i = begin; i < end; ++i)
      flow->run(static_cast<Passage>(i * graph.passage_count() / count), {}, seen[i]);
    progress.advance(share * static_cast<double>(end - begin) / static_cast<double>(count));
  });
  return seen;
}

std::size_t mean_sight(const PortalGraph& cells, const Context& context) {
  Progress progress(context, "sampling sight");
  return mean_sight(FrameGraph(cells, Clusters::one_for_each(cells.cell_count).of_cell, cells.cell_count), progress);
}

PassageSets quickest_bound(const FrameGraph& graph, bool is_narrowed_later, const Context& context) {
  Progress progress(context, "bounding sight");
  if (!suits_beams(graph, is_narrowed_later, progress)) return first_bound(graph, progress);

  constexpr std::size_t kPassagesAtOnce = 1024;
  const PassageSets none{BlockLayout(graph.cell_count()), {}, {}};
  PassageSets result{none.layout, std::vector<CellSet>(graph.passage_count()),
                     std::vector<Buffer<std::uint64_t>>(block_count(graph.passage_count(), kPassagesAtOnce))};
  parallel_blocks(graph.passage_count(), kPassagesAtOnce, [&](std::size_t begin, std::size_t end) {
    const std::unique_ptr<Flow> flow = make_merged_flow(graph, none);
    BitRows seen(end - begin, 64 * none.layout.total_words());
    for (std::size_t i = begin; i < end; ++i) flow->run(static_cast<Passage>(i), {}, seen[i - begin]);
    result.store(begin / kPassagesAtOnce, begin, end - begin, [&](std::size_t i) { return seen[i]; });
    progress.advance(static_cast<double>(end - begin) / graph.passage_count());
  });
  return result;
}

}  // namespace partita
