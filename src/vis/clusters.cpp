#include "vis/clusters.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

#include "vis/unpruned.h"

namespace partita {
namespace {

constexpr std::size_t kSignatureBits = 256;

/// Which of a few passages, spread over the level, see a cell. Cells that these cannot tell apart see much the same.
using Signature = std::bitset<kSignatureBits>;

std::vector<Signature> find_signatures(const FrameGraph& graph, Progress& progress) {
  const std::size_t count = std::min<std::size_t>(kSignatureBits, graph.passage_count());
  const BitRows seen = sample_sight(graph, count, progress, 0.5);
  std::vector<Signature> signatures(graph.cell_count());
  for (std::size_t i = 0; i < count; ++i) for_each_bit(seen[i], [&](std::uint32_t cell) { signatures[cell].set(i); });
  return signatures;
}

class CellMerger {
 public:
  CellMerger(const FrameGraph& graph, std::span<const Signature> signatures) : graph_(graph) {
    for (const Signature& signature : signatures) {
      const std::span<const FrameGraph::Exit> exits = graph.exits(static_cast<std::uint32_t>(groups_.size()));
      groups_.push_back({{exits.begin(), exits.end()}, signature});
    }
    // Every cell has a few faces to draw, and a large one has more eyes in it.
    double total = 0;
    for (Group& group : groups_) {
      for (const Exit exit : group.exits) group.weight += graph.frame(exit.passage).area;
      total += group.weight;
    }
    for (Group& group : groups_) group.weight = 0.5 + (total > 0 ? 0.5 * group.weight * graph.cell_count() / total : 0);
    for (std::uint32_t cell = 0; cell < graph.cell_count(); ++cell) offer_pairs(cell);
  }

  /// Returns the cell that was merged, and the lower one that took it in; or two equal numbers if none can be.
  std::pair<std::uint32_t, std::uint32_t> merge_best() {
    while (!pairs_.empty()) {
      const auto [cost, low, high] = pairs_.top();
      pairs_.pop();
      if (groups_[low].exits.empty() || groups_[high].exits.empty()) continue;
      if (const double now = cost_of(low, high); now > cost) {
        pairs_.emplace(now, low, high);
        continue;
      }
      merge(low, high);
      return {high, low};
    }
    return {0, 0};
  }

 private:
  using Exit = FrameGraph::Exit;

  struct Group {
    /// One for each neighbour and plane.
    std::vector<Exit> exits;
    Signature seen_by;
    double weight = 0;
  };

  [[nodiscard]] bool become_one(Exit a, Exit b) const {
    const Frame& first = graph_.frame(a.passage);
    const Frame& second = graph_.frame(b.passage);
    return a.into == b.into && std::abs(dot(first.normal, second.normal)) > 0.9999F &&
           std::abs(dot(first.normal, second.center - first.center)) < 8 * FrameGraph::kGraze;
  }

  /// What each would newly see and be seen by, for each portal that is spared.
  [[nodiscard]] double cost_of(std::uint32_t low, std::uint32_t high) const {
    const Group& a = groups_[low];
    const Group& b = groups_[high];
    double spared = 0;
    double bends = 0;
    for (const Exit exit : a.exits) {
      if (exit.into == high || std::ranges::any_of(b.exits, [&](Exit other) { return become_one(exit, other); })) {
        ++spared;
      } else if (std::ranges::find(b.exits, exit.into, &Exit::into) != b.exits.end()) {
        ++bends;
      }
    }
    // Large groups cost more than their weight, because flows take no note of the walls inside them.
    const auto loss = [](const Group& own, const Group& other) {
      const double root = std::sqrt(own.weight);
      return own.weight * root * std::sqrt(root) * (static_cast<double>((other.seen_by & ~own.seen_by).count()) + 0.2);
    };
    // A neighbour that is met in two planes makes beams go round in circles.
    return (loss(a, b) + loss(b, a)) * (1 + bends) / spared;
  }

  void drop_repeats(std::vector<Exit>& exits) const {
    for (auto exit = exits.begin(); exit != exits.end(); ++exit) {
      exits.erase(std::remove_if(exit + 1, exits.end(), [&](Exit other) { return become_one(*exit, other); }),
                  exits.end());
    }
  }

  void merge(std::uint32_t low, std::uint32_t high) {
    Group& kept = groups_[low];
    const Group gone = std::exchange(groups_[high], {});
    kept.weight += gone.weight;
    kept.seen_by |= gone.seen_by;
    kept.exits.insert(kept.exits.end(), gone.exits.begin(), gone.exits.end());
    std::erase_if(kept.exits, [&](Exit exit) { return exit.into == low || exit.into == high; });
    drop_repeats(kept.exits);
    for (const Exit exit : gone.exits) {
      for (Exit& back : groups_[exit.into].exits) back.into = back.into == high ? low : back.into;
      if (exit.into != low) drop_repeats(groups_[exit.into].exits);
    }
    offer_pairs(low);
  }

  void offer_pairs(std::uint32_t cell) {
    for (const Exit exit : groups_[cell].exits) {
      const auto [low, high] = std::minmax(cell, exit.into);
      pairs_.emplace(cost_of(low, high), low, high);
    }
  }

  using Pair = std::tuple<double, std::uint32_t, std::uint32_t>;

  const FrameGraph& graph_;
  std::vector<Group> groups_;
  std::priority_queue<Pair, std::vector<Pair>, std::greater<>> pairs_;
};

}  // namespace

Clusters Clusters::one_for_each(std::uint32_t cells) {
  Clusters clusters{cells, std::vector<std::uint32_t>(cells)};
  std::iota(clusters.of_cell.begin(), clusters.of_cell.end(), 0U);
  return clusters;
}

Clusters merge_cells(const FrameGraph& graph, std::uint32_t most, const Context& context) {
  Progress progress(context, "merging cells");
  std::vector<std::uint32_t> lower = Clusters::one_for_each(graph.cell_count()).of_cell;
  CellMerger merger(graph, find_signatures(graph, progress));
  for (std::uint32_t left = graph.cell_count(); left > most; --left) {
    const auto [cell, into] = merger.merge_best();
    if (cell == into) break;
    lower[cell] = into;
    progress.advance(0.5 / (graph.cell_count() - most));
  }
  std::uint32_t count = 0;
  for (std::uint32_t cell = 0; cell < graph.cell_count(); ++cell)
    lower[cell] = lower[cell] == cell ? count++ : lower[lower[cell]];
  return {count, std::move(lower)};
}

}  // namespace partita
