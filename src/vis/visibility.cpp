#include "vis/visibility.h"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <numeric>

#include "base/parallel.h"
#include "vis/clusters.h"
#include "vis/flow.h"

namespace partita {
namespace {

/// The passages that may see least come first, so that the others can prune with their results.
std::vector<std::pair<std::uint32_t, Passage>> smallest_first(const PassageSets& bounds) {
  std::vector<std::pair<std::uint32_t, Passage>> order(bounds.sets.size());
  parallel_each(order.size(), 4096, [&](std::size_t passage) {
    std::uint32_t size = 0;
    for (const std::uint64_t word : bounds.sets[passage].stored(bounds.layout))
      size += static_cast<std::uint32_t>(std::popcount(word));
    order[passage] = {size, static_cast<Passage>(passage)};
  });
  std::ranges::sort(order);
  return order;
}

/// Narrows every bound by a flow. Sources go in fixed batches that read only what earlier batches found, so the result
/// does not depend on the threads.
void narrow_bounds(const FrameGraph& graph, PassageSets& bounds, FlowKind kind, Progress& progress, double share) {
  const BlockLayout& layout = bounds.layout;
  const auto order = smallest_first(bounds);
  const auto expected_work = [](double size) { return size * size; };
  double total_work = 1;
  for (const auto& [size, passage] : order) total_work += expected_work(size);

  const std::size_t batch_size = std::clamp<std::size_t>(order.size() / 64, 32, 512);
  BitRows found(graph.cell_count(), 64 * layout.total_words());
  BitRows seen(batch_size, 64 * layout.total_words());
  tbb::enumerable_thread_specific<std::unique_ptr<Flow>> flows([&] { return Flow::make(graph, bounds, kind); });
  for (std::size_t first = 0; first < order.size(); first += batch_size) {
    const auto batch = std::span(order).subspan(first, std::min(batch_size, order.size() - first));
    parallel_in_order(batch.size(), [&](std::size_t turn) {
      const std::size_t i = batch.size() - 1 - turn;
      flows.local()->run(batch[i].second, found[graph.out_of(batch[i].second)], seen[i]);
      progress.advance(share * expected_work(batch[i].first) / total_work);
    });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      CellSet& bound = bounds.sets[batch[i].second];
      bound.assign(seen[i], bound.blocks & CellSet::blocks_used(seen[i], layout), layout);
      bound.add_to(found[graph.out_of(batch[i].second)], layout);
    }
  }
}

/// Two cells see each other only if both directions agree.
BitRows mutual_sight(const FrameGraph& graph, const PassageSets& bounds) {
  const std::size_t squares = block_count(graph.cell_count(), 64);
  BitRows rows(64 * squares, graph.cell_count());
  parallel_blocks(graph.cell_count(), 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint64_t> all;
    for (auto cell = static_cast<std::uint32_t>(begin); cell < end; ++cell) {
      all.assign(bounds.layout.total_words(), 0);
      set_bit(all.data(), cell);
      for (const FrameGraph::Exit exit : graph.exits(cell)) bounds.sets[exit.passage].add_to(all, bounds.layout);
      std::copy_n(all.begin(), squares, rows[cell].begin());
    }
  });
  parallel_each(squares, 16, [&](std::size_t across) {
    std::array<std::uint64_t, 64> square{};
    for (std::size_t down = 0; down <= across; ++down) {
      for (std::size_t i = 0; i < 64; ++i) square[i] = rows[64 * down + i][across];
      transpose_bits(square);
      for (std::size_t i = 0; i < 64; ++i) square[i] = rows[64 * across + i][down] &= square[i];
      transpose_bits(square);
      for (std::size_t i = 0; i < 64; ++i) rows[64 * down + i][across] = square[i];
    }
  });
  return rows;
}

}  // namespace

Visibility compute_visibility(const PortalGraph& graph, const VisOptions& options, const Context& context) {
  Clusters clusters = merge_cells(graph, options.max_cells);
  const FrameGraph frames(graph, clusters.of_cell, clusters.count);
  Progress progress(context, "finding what each cell sees");
  const double merged_share = options.mode == VisMode::kFast ? 0 : options.mode == VisMode::kTight ? 0.1 : 0.97;
  const double chains_share = options.mode == VisMode::kTight ? 0.9 : 0;
  PassageSets bounds = first_bound(frames, progress, 1 - merged_share - chains_share);
  if (merged_share > 0) narrow_bounds(frames, bounds, FlowKind::kMerged, progress, merged_share);
  if (chains_share > 0) narrow_bounds(frames, bounds, FlowKind::kChains, progress, chains_share);
  return {clusters.count, std::move(clusters.of_cell), mutual_sight(frames, bounds)};
}

}  // namespace partita
