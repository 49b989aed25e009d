#include "cells/leaks.h"

#include <algorithm>
#include <cmath>
#include <queue>

#include "cells/min_cut.h"

namespace partita {
namespace {

/// In hairlines: a wider space is a room, not an opening.
constexpr double kWidestOpening = 2048;

/// Short ways from every open cell: to a seed from the inner side of the cut, and to the outside from the other.
class Routes {
 public:
  struct Step {
    double cost = Box::kFar;
    Vec3 point;  ///< Where the way leaves the cell.
    std::uint32_t next = kNone;
    std::uint32_t seed = kNone;
  };

  Routes(const CellGraph& graph, const std::vector<bool>& open, const std::vector<bool>& inner,
         std::span<const Seed> seeds)
      : steps_(open.size()) {
    using Entry = std::pair<double, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto offer = [&](std::uint32_t cell, const Step& step) {
      if (step.cost >= steps_[cell].cost) return;
      steps_[cell] = step;
      queue.emplace(step.cost, cell);
    };
    for (const Seed& seed : seeds) offer(seed.leaf, {0, seed.point, kNone, seed.index});
    offer(graph.outside(), {0, {}});
    while (!queue.empty()) {
      const auto [cost, cell] = queue.top();
      queue.pop();
      if (cost > steps_[cell].cost) continue;
      for (const std::uint32_t index : graph.links_of(cell)) {
        const CellGraph::Link& link = graph.links()[index];
        const std::uint32_t other = link.beyond(cell);
        if (!open[other] || inner[other] != inner[cell]) continue;
        const Vec3 center = link.center.as<double>();
        const double leg = cell == graph.outside() ? 0 : length(center - steps_[cell].point);
        offer(other, {cost + leg, center, cell, steps_[cell].seed});
      }
    }
  }

  const Step& operator[](std::uint32_t cell) const { return steps_[cell]; }

 private:
  std::vector<Step> steps_;
};

/// The largest link of each group of touching links of the cut, largest first.
std::vector<const CellGraph::Link*> find_holes(const CellGraph& graph, const std::vector<bool>& open,
                                               const std::vector<bool>& inner, std::int32_t hairline) {
  std::vector<const CellGraph::Link*> cut;
  for (const CellGraph::Link& link : graph.links()) {
    if (open[link.front] && open[link.back] && inner[link.front] != inner[link.back]) cut.push_back(&link);
  }
  std::ranges::stable_sort(cut, std::greater(), &CellGraph::Link::area);
  std::vector<GridBox> boxes;
  boxes.reserve(cut.size());
  for (const CellGraph::Link* link : cut) boxes.push_back(link->box.grown(hairline));
  const BoxIndex index(boxes);

  std::vector<const CellGraph::Link*> holes;
  std::vector<bool> is_grouped(cut.size());
  std::vector<std::uint32_t> touching;
  for (std::uint32_t first = 0; first < cut.size(); ++first) {
    if (is_grouped[first]) continue;
    holes.push_back(cut[first]);
    for (std::vector<std::uint32_t> waiting = {first}; !waiting.empty();) {
      index.find(boxes[waiting.back()], touching);
      waiting.pop_back();
      for (const std::uint32_t other : touching) {
        if (!is_grouped[other]) waiting.push_back(other);
        is_grouped[other] = true;
      }
    }
  }
  return holes;
}

std::optional<Opening> narrowest_on(std::span<const Vec3> trail, Vec3 hole, const SolidSet& walls, double hairline) {
  constexpr double kMostSamplesOnALeg = 32;
  // Of nearly equal places, the one nearest the outside is the best guess. The hole only makes the search smaller.
  const std::optional<Opening> at_hole = opening_at(walls, hole, kWidestOpening * hairline);
  double limit = at_hole ? 1.01 * at_hole->width : kWidestOpening * hairline;
  std::optional<Vec3> place;
  for (std::size_t i = trail.size() - 1; i > 0; --i) {
    const Vec3 leg = trail[i - 1] - trail[i];
    const int count = static_cast<int>(std::clamp(length(leg) / (32 * hairline), 2.0, kMostSamplesOnALeg));
    for (int k = 0; k < count; ++k) {
      const Vec3 point = trail[i] + leg * (1.0 * k / count);
      if (const std::optional<Opening> opening = opening_at(walls, point, limit)) {
        limit = 0.99 * opening->width;
        place = point;
      }
    }
  }
  if (!place) return std::nullopt;
  return opening_at(walls, *place, kWidestOpening * hairline);
}

}  // namespace

std::vector<WayOut> find_ways_out(const CellGraph& graph, const std::vector<bool>& reached, std::span<const Seed> seeds,
                                  const SolidSet& walls, std::int32_t hairline, std::size_t most) {
  std::vector<std::uint32_t> sources;
  std::vector<Seed> enclosed;
  std::vector<Seed> strays;
  for (const Seed& seed : seeds) (sides_walled(walls, seed.point) <= 1 ? strays : enclosed).push_back(seed);
  sources.reserve(enclosed.size());
  for (const Seed& seed : enclosed) sources.push_back(seed.leaf);
  const std::vector<bool> inner = inner_side_of_least_cut(graph, reached, sources, hairline);
  const Routes routes(graph, reached, inner, enclosed);

  std::vector<WayOut> ways;
  std::vector<bool> is_on_a_way(reached.size());
  for (const CellGraph::Link* hole : find_holes(graph, reached, inner, hairline)) {
    const std::uint32_t inside = inner[hole->front] ? hole->front : hole->back;
    WayOut way{routes[inside].seed, {hole->center.as<double>()}, false, {}};
    for (std::uint32_t cell = inside; cell != kNone; cell = routes[cell].next) way.trail.push_back(routes[cell].point);
    std::ranges::reverse(way.trail);

    // Behind a large hole the cut may run through doorways instead. Those ways join before they are in the open.
    bool is_new = true;
    for (std::uint32_t cell = hole->beyond(inside); is_new && cell != graph.outside(); cell = routes[cell].next) {
      way.trail.push_back(routes[cell].point);
      is_new = !is_on_a_way[cell] || sides_walled(walls, routes[cell].point) < 4;
      is_on_a_way[cell] = true;
    }
    if (!is_new) continue;
    way.narrowest = narrowest_on(way.trail, hole->center.as<double>(), walls, hairline);
    ways.push_back(std::move(way));
    if (ways.size() == most) break;
  }
  std::stable_partition(ways.begin(), ways.end(), [](const WayOut& way) { return way.narrowest.has_value(); });
  for (const Seed& stray : strays) {
    if (ways.size() == most || inner[stray.leaf] || routes[stray.leaf].next == kNone) continue;
    WayOut& way = ways.emplace_back(WayOut{stray.index, {stray.point}, true, {}});
    for (std::uint32_t cell = stray.leaf; cell != graph.outside(); cell = routes[cell].next)
      way.trail.push_back(routes[cell].point);
  }
  return ways;
}

}  // namespace partita
