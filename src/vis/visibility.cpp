#include "vis/visibility.h"

#include <numeric>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/per_thread.h"
#include "base/progress.h"
#include "vis/clusters.h"
#include "vis/flow.h"
#include "vis/onward_sight.h"
#include "vis/thin_cells.h"
#include "vis/unpruned.h"

namespace partita {
namespace {

/// The work of one cell: a flow for each way out of it.
struct CellJob {
  double size = 0;  ///< The mean number of cells that those may see, which their time follows.
  std::uint32_t cell = 0;
  std::vector<std::pair<std::uint32_t, Passage>> sources;
};

std::vector<CellJob> plan_jobs(const FrameGraph& graph, const PassageSets& bounds) {
  std::vector<CellJob> jobs(graph.cell_count());
  parallel_each(jobs.size(), 1024, [&](std::size_t cell) {
    CellJob& job = jobs[cell];
    job.cell = static_cast<std::uint32_t>(cell);
    for (const FrameGraph::Exit exit : graph.exits(job.cell)) {
      const auto size = static_cast<std::uint32_t>(count_bits(bounds.sets[exit.passage].stored(bounds.layout)));
      job.sources.emplace_back(size, exit.passage);
      job.size += size / static_cast<double>(graph.exits(job.cell).size());
    }
    std::ranges::sort(job.sources, std::greater());
  });
  return jobs;
}

/// The cells that may see least come first, so that the others can prune with their results.
std::vector<CellJob> smallest_first(std::vector<CellJob> jobs) {
  std::ranges::stable_sort(jobs, {}, &CellJob::size);
  return jobs;
}

/// For work that cannot be foreseen: what is done is then a fair sample of what is left.
std::vector<CellJob> shuffled(std::vector<CellJob> jobs) {
  std::ranges::sort(jobs, {}, [](const CellJob& job) { return mix_bits(job.cell); });
  return jobs;
}

/// Narrows every bound by a flow. Cells go in fixed batches that read only what earlier batches found, so the result
/// does not depend on the threads.
void narrow_bounds(const FrameGraph& graph, PassageSets& bounds, MakeFlow& make_flow, const std::vector<CellJob>& jobs,
                   Progress& progress) {
  const BlockLayout& layout = bounds.layout;
  double total_work = 1;
  for (const CellJob& job : jobs) total_work += job.size * static_cast<double>(job.sources.size());

  const std::size_t batch_size = std::clamp<std::size_t>(jobs.size() / 64, 16, 256);
  std::vector<BitRows> seen(batch_size);
  tbb::enumerable_thread_specific<std::unique_ptr<Flow>> flows([&] { return make_flow(graph, bounds); });
  for (std::size_t first = 0; first < jobs.size(); first += batch_size) {
    const auto batch = std::span(jobs).subspan(first, std::min(batch_size, jobs.size() - first));
    parallel_in_order(batch.size(), [&](std::size_t turn) {
      const CellJob& job = batch[turn];
      BitRows& rows = seen[turn] = BitRows(job.sources.size(), 64 * layout.total_words());
      // What one way out of a cell sees, the others need not prove.
      std::vector<std::uint64_t> found(layout.total_words());
      for (std::size_t i = 0; i < job.sources.size(); ++i) {
        flows.local()->run(job.sources[i].second, found, rows[i]);
        std::ranges::transform(found, rows[i], found.begin(), std::bit_or());
        progress.advance(job.size / total_work);
      }
    });
    for (std::size_t turn = 0; turn < batch.size(); ++turn) {
      for (std::size_t i = 0; const auto& [size, source] : batch[turn].sources) {
        const std::span<const std::uint64_t> row = seen[turn][i++];
        bounds.sets[source].assign(row, CellSet::blocks_used(row, layout), layout);
      }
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

Visibility sight_in(const FrameGraph& graph, VisMode mode, const Context& context) {
  PassageSets bounds = quickest_bound(graph, mode != VisMode::kFast, context);
  if (mode != VisMode::kFast) {
    Progress progress(context, "following beams");
    narrow_bounds(graph, bounds, make_merged_flow, smallest_first(plan_jobs(graph, bounds)), progress);
    keep_onward_sight(graph, bounds, progress);
  }
  if (mode == VisMode::kTight) {
    Progress progress(context, "following chains");
    narrow_bounds(graph, bounds, make_chain_flow, shuffled(plan_jobs(graph, bounds)), progress);
  }
  return {graph.cell_count(), mutual_sight(graph, bounds)};
}

}  // namespace

// Sight is mutual, so those rows are the transpose of one word of the columns' own, which moves 4,096 flags at a time.
BitRows Visibility::seen_from(std::size_t first, std::span<const std::uint32_t> cells) const {
  BitRows seen(64, cells.size());
  for (std::size_t column = 0; column < cells.size(); column += 64) {
    std::array<std::uint64_t, 64> square{};
    for (std::size_t i = 0; i < std::min(square.size(), cells.size() - column); ++i)
      square[i] = rows[cells[column + i]][first / 64];
    transpose_bits(square);
    for (std::size_t i = 0; i < square.size(); ++i) seen[i][column / 64] = square[i];
  }
  return seen;
}

Visibility compute_visibility(const PortalGraph& cells, const VisOptions& options, const Context& context) {
  const PortalGraph graph = with_thin_cells_bridged(cells);
  const FrameGraph frames(graph, Clusters::one_for_each(graph.cell_count).of_cell, graph.cell_count);
  // Merging saves only flows, and the fast mode has none.
  if (options.max_cells == 0 || options.max_cells >= graph.cell_count || options.mode == VisMode::kFast)
    return sight_in(frames, options.mode, context);

  const Clusters clusters = merge_cells(frames, options.max_cells, context);
  const Visibility coarse = sight_in(FrameGraph(graph, clusters.of_cell, clusters.count), options.mode, context);
  // The cheap bound of each cell by itself wins back much of what merging loses.
  Visibility fine = sight_in(frames, VisMode::kFast, context);
  parallel_blocks(clusters.count, 64, [&](std::size_t begin, std::size_t end) {
    const BitRows seen = coarse.seen_from(begin, clusters.of_cell);
    for (std::uint32_t cell = 0; cell < graph.cell_count; ++cell) {
      const std::uint32_t cluster = clusters.of_cell[cell];
      if (cluster >= begin && cluster < end)
        std::ranges::transform(fine.rows[cell], seen[cluster - begin], fine.rows[cell].begin(), std::bit_and());
    }
  });
  fine.cluster_count = clusters.count;
  return fine;
}

}  // namespace partita
