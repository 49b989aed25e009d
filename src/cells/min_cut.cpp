// Maximum flow by blocking flows in a level graph (Dinitz 1970).
#include "cells/min_cut.h"

#include <algorithm>

namespace partita {
namespace {

class PortalFlow {
 public:
  PortalFlow(const CellGraph& graph, const std::vector<bool>& open, double unit) : graph_(graph) {
    for (const CellGraph::Link& link : graph.links()) {
      const auto room =
          open[link.front] && open[link.back] ? 1 + static_cast<std::int64_t>(link.area / (unit * unit)) : 0;
      rooms_.push_back({room, room});
    }
  }

  /// Numbers the cells by their distance through links with room. Returns whether the outside is among them.
  bool find_levels(std::span<const std::uint32_t> sources) {
    levels_.assign(graph_.outside() + 1, kNone);
    tried_.assign(levels_.size(), 0);
    std::vector<std::uint32_t> queue(sources.begin(), sources.end());
    for (const std::uint32_t source : sources) levels_[source] = 0;
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const std::uint32_t link : graph_.links_of(queue[i])) {
        const std::uint32_t next = graph_.links()[link].beyond(queue[i]);
        if (levels_[next] != kNone || room(link, queue[i]) == 0) continue;
        levels_[next] = levels_[queue[i]] + 1;
        if (next != graph_.outside()) queue.push_back(next);
      }
    }
    return levels_.back() != kNone;
  }

  void push_from(std::uint32_t source) {
    std::vector<std::uint32_t> path(1, source);
    while (!path.empty()) {
      const std::uint32_t cell = path.back();
      if (cell == graph_.outside()) {
        push_along(path);
        path.assign(1, source);
      } else if (tried_[cell] == graph_.links_of(cell).size()) {
        path.pop_back();
        if (!path.empty()) ++tried_[path.back()];
      } else if (const std::uint32_t next = graph_.links()[link_from(cell)].beyond(cell);
                 room(link_from(cell), cell) > 0 && (levels_[next] == levels_[cell] + 1 || next == graph_.outside())) {
        path.push_back(next);
      } else {
        ++tried_[cell];
      }
    }
  }

  [[nodiscard]] bool has_level(std::size_t cell) const { return levels_[cell] != kNone; }

 private:
  std::int64_t& room(std::uint32_t link, std::uint32_t from) {
    return rooms_[link][graph_.links()[link].front == from ? 0 : 1];
  }
  [[nodiscard]] std::uint32_t link_from(std::uint32_t cell) const { return graph_.links_of(cell)[tried_[cell]]; }

  void push_along(std::span<const std::uint32_t> path) {
    std::int64_t amount = room(link_from(path[0]), path[0]);
    for (std::size_t i = 1; i + 1 < path.size(); ++i) amount = std::min(amount, room(link_from(path[i]), path[i]));
    for (std::size_t i = 0; i + 1 < path.size(); ++i) {
      room(link_from(path[i]), path[i]) -= amount;
      room(link_from(path[i]), path[i + 1]) += amount;
    }
  }

  const CellGraph& graph_;
  /// For each link: from the front, and from the back.
  std::vector<std::array<std::int64_t, 2>> rooms_;
  std::vector<std::uint32_t> levels_;
  /// For each cell, how many of its links lead nowhere.
  std::vector<std::uint32_t> tried_;
};

}  // namespace

std::vector<bool> inner_side_of_least_cut(const CellGraph& graph, const std::vector<bool>& open,
                                          std::span<const std::uint32_t> sources, double unit) {
  PortalFlow flow(graph, open, unit);
  while (flow.find_levels(sources)) {
    for (const std::uint32_t source : sources) flow.push_from(source);
  }
  std::vector<bool> inner(open.size());
  for (std::size_t cell = 0; cell < inner.size(); ++cell) inner[cell] = flow.has_level(cell);
  return inner;
}

}  // namespace partita
