#include "vis/clusters.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

#include "vis/frames.h"

namespace partita {
namespace {

class CellMerger {
 public:
  explicit CellMerger(const PortalGraph& graph) : groups_(graph.cell_count) {
    for (const PortalGraph::Portal& portal : graph.portals) {
      if (portal.back == portal.front) continue;
      const double area = length(area_normal(graph.corners_of(portal)));
      for (const auto& [cell, other] : {std::pair(portal.back, portal.front), std::pair(portal.front, portal.back)}) {
        groups_[cell].shared[other] += area;
        groups_[cell].open_area += area;
      }
    }
    for (std::uint32_t cell = 0; cell < graph.cell_count; ++cell) offer_pairs(cell);
  }

  /// Returns the cell that was merged, and the lower one that took it in; or two equal numbers if none can be.
  std::pair<std::uint32_t, std::uint32_t> merge_best() {
    for (; !pairs_.empty(); pairs_.pop()) {
      const auto [merit, low, high] = pairs_.top();
      if (!groups_[low].shared.contains(high) || merit != merit_of(low, high)) continue;
      Group& kept = groups_[low];
      const Group gone = std::exchange(groups_[high], {});
      kept.open_area += gone.open_area - 2 * kept.shared[high];
      kept.cells += gone.cells;
      for (const auto& [other, area] : gone.shared) {
        groups_[other].shared.erase(high);
        if (other != low) groups_[other].shared[low] = kept.shared[other] += area;
      }
      offer_pairs(low);
      return {high, low};
    }
    return {0, 0};
  }

 private:
  struct Group {
    std::map<std::uint32_t, double> shared;
    double open_area = 0;
    double cells = 1;
  };

  /// Two cells see much the same if their opening is a large share of all that either has. Small groups go first.
  [[nodiscard]] double merit_of(std::uint32_t low, std::uint32_t high) const {
    const Group& a = groups_[low];
    const Group& b = groups_[high];
    const double shared = a.shared.at(high);
    return shared > 0 ? shared / std::max({a.open_area, b.open_area, shared}) / std::sqrt(a.cells + b.cells) : 0;
  }

  void offer_pairs(std::uint32_t cell) {
    for (const auto& [other, area] : groups_[cell].shared) {
      pairs_.emplace(merit_of(std::min(cell, other), std::max(cell, other)), std::min(cell, other),
                     std::max(cell, other));
    }
  }

  std::vector<Group> groups_;
  std::priority_queue<std::tuple<double, std::uint32_t, std::uint32_t>> pairs_;
};

}  // namespace

Clusters merge_cells(const PortalGraph& graph, std::uint32_t most) {
  Clusters clusters{0, std::vector<std::uint32_t>(graph.cell_count)};
  std::vector<std::uint32_t>& lower = clusters.of_cell;
  std::iota(lower.begin(), lower.end(), 0U);
  if (most > 0 && most < graph.cell_count) {
    CellMerger merger(graph);
    for (std::uint32_t left = graph.cell_count; left > most; --left) {
      const auto [cell, into] = merger.merge_best();
      if (cell == into) break;
      lower[cell] = into;
    }
  }
  for (std::uint32_t cell = 0; cell < graph.cell_count; ++cell)
    lower[cell] = lower[cell] == cell ? clusters.count++ : lower[lower[cell]];
  return clusters;
}

}  // namespace partita
