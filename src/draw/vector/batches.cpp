#include "draw/vector/batches.h"

#include <algorithm>
#include <set>
#include <utility>

#include "partita/runtime/records.h"

namespace partita::draw {

// By Tarjan's method.
std::vector<std::uint32_t> knots_of(const ItemLists& behind) {
  struct Frame {
    std::uint32_t unit;
    std::uint32_t next;
    std::uint32_t arrival;
  };
  std::vector<std::uint32_t> knots(behind.size(), kNone);
  std::vector<std::uint32_t> lowest(behind.size(), kNone);
  std::vector<std::uint32_t> open;
  std::vector<Frame> path;
  std::uint32_t knot_count = 0;
  const auto enter = [&](std::uint32_t unit) {
    lowest[unit] = static_cast<std::uint32_t>(open.size());
    path.push_back({unit, 0, lowest[unit]});
    open.push_back(unit);
  };
  for (std::uint32_t root = 0; root < behind.size(); ++root) {
    if (lowest[root] == kNone) enter(root);
    while (!path.empty()) {
      const Frame frame = path.back();
      if (frame.next < behind[frame.unit].size()) {
        const std::uint32_t other = behind[frame.unit][frame.next];
        if (lowest[other] == kNone) {
          enter(other);
          continue;
        }
        if (knots[other] == kNone) lowest[frame.unit] = std::min(lowest[frame.unit], lowest[other]);
        ++path.back().next;
        continue;
      }
      path.pop_back();
      if (lowest[frame.unit] != frame.arrival) continue;
      for (; open.size() > frame.arrival; open.pop_back()) knots[open.back()] = knot_count;
      ++knot_count;
    }
  }
  return knots;
}

// A unit goes as soon as all that is left of it is ready. When none is, what is ready of one goes: by choice, one that
// must be cut anyway.
ItemLists in_batches(std::span<const std::uint32_t> units, std::span<const Precedence> precedences,
                     const std::vector<bool>& is_cut_anyway) {
  struct UnitState {
    std::vector<std::uint32_t> ready;
    std::uint32_t waiting = 0;
  };
  std::vector<UnitState> states(is_cut_anyway.size());
  std::set<std::pair<int, std::uint32_t>> queue;
  const auto place_in_queue = [&](std::uint32_t unit) {
    const int urgency = is_cut_anyway[unit] ? 1 : 2;
    return std::pair(states[unit].waiting == 0 ? 0 : urgency, states[unit].ready[0]);
  };
  const auto make_ready = [&](std::uint32_t item) {
    UnitState& state = states[units[item]];
    if (!state.ready.empty()) queue.erase(place_in_queue(units[item]));
    state.ready.push_back(item);
    --state.waiting;
    queue.insert(place_in_queue(units[item]));
  };

  const ItemLists in_front = fronts_of(units.size(), precedences);
  std::vector<std::uint32_t> waits(units.size());
  for (const Precedence& pair : precedences) ++waits[pair.front];
  for (const std::uint32_t unit : units) ++states[unit].waiting;
  for (std::uint32_t item = 0; item < units.size(); ++item) {
    if (waits[item] == 0) make_ready(item);
  }
  std::vector<std::uint32_t> batch_of(units.size());
  std::uint32_t count = 0;
  for (; !queue.empty(); ++count) {
    const std::uint32_t first = queue.extract(queue.begin()).value().second;
    for (const std::uint32_t item : std::exchange(states[units[first]].ready, {})) {
      batch_of[item] = count;
      for (const std::uint32_t next : in_front[item]) {
        if (--waits[next] == 0) make_ready(next);
      }
    }
  }
  return {batch_of, count};
}

}  // namespace partita::draw
