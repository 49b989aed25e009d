#include "draw/vector/layers.h"

#include <atomic>
#include <numeric>
#include <set>

#include "base/parallel.h"
#include "draw/vector/buckets.h"
#include "draw/vector/cover.h"
#include "draw/vector/heartbeat.h"
#include "partita/build.h"

namespace partita::draw {
namespace {

constexpr std::size_t kOverlapsPerTask = 1024;
/// They take about 20 bytes each.
constexpr std::size_t kMostPrecedences = 100'000'000;

/// `front` is nearer than `back` somewhere.
struct Precedence {
  std::uint32_t back;
  std::uint32_t front;
};

/// For each two facets that overlap, calls `judge(earlier, later, their overlap, list to add to)`.
template <class Judge>
std::vector<Precedence> judge_overlaps(const Facets& facets, Progress& progress, Judge judge) {
  std::atomic<std::size_t> total = 0;
  const Cover cover(facets);
  std::vector<std::vector<Precedence>> blocks(block_count(facets.size(), kOverlapsPerTask));
  parallel_blocks(facets.size(), kOverlapsPerTask, [&](std::size_t begin, std::size_t end) {
    Trimmer trimmer;
    Heartbeat heartbeat(progress);
    std::vector<Precedence>& found = blocks[begin / kOverlapsPerTask];
    std::vector<std::uint32_t> candidates;
    for (auto later = static_cast<std::uint32_t>(begin); later < end; ++later) {
      GridBox column = facets.boxes[later];
      column.min.z = 0;
      column.max.z = kGridLimit;
      cover.index.find(column, candidates);
      heartbeat.step(candidates.size());
      const std::size_t before = found.size();
      for (const std::uint32_t earlier : candidates) {
        if (earlier >= later) continue;
        const std::span<const Vec2> shared = trimmer.overlap(facets.outline(earlier), facets.outline(later));
        if (!shared.empty()) judge(earlier, later, shared, found);
      }
      if ((total += found.size() - before) > kMostPrecedences)
        throw Error("over 100 million pairs of translucent triangles overlap; draw fewer, or make some opaque");
    }
  });
  return joined(std::move(blocks));
}

/// Two facets that cross are listed both ways round, one after the other.
std::vector<Precedence> precedences_by_depth(const Facets& facets, const Viewport& viewport, Progress& progress) {
  return judge_overlaps(
      facets, progress, [&](std::uint32_t a, std::uint32_t b, std::span<const Vec2> shared, auto& found) {
        double least = Box::kFar;
        double most = -Box::kFar;
        for (const Vec2& point : shared) {
          const auto depth = [&](std::uint32_t i) {
            return viewport.depth_at(facets.list[i].nearness.at(point.x, point.y));
          };
          least = std::min(least, depth(a) - depth(b));
          most = std::max(most, depth(a) - depth(b));
        }
        const bool cross = !viewport.goes_by_order() && least < -4 * kOnePlane && most > 4 * kOnePlane;
        const bool b_leads = viewport.goes_by_order() || least + most >= 0;
        if (cross || b_leads) found.push_back({a, b});
        if (cross || !b_leads) found.push_back({b, a});
      });
}

/// Numbers the strongly connected components (Tarjan), each after all that are behind it.
std::vector<std::uint32_t> knots_of(const Buckets& behind, std::span<const std::uint32_t> roots) {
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
  for (const std::uint32_t root : roots) {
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

/// A *unit* is a patch, or a facet that had to leave its patch. A *knot* is the units of one cycle, or a unit in none.
class LayerSorter {
 public:
  LayerSorter(const Facets& facets, std::span<const std::uint32_t> patches, const Viewport& viewport,
              Progress& progress)
      : facets_(facets),
        patches_(patches),
        viewport_(viewport),
        progress_(progress),
        units_(patches.begin(), patches.end()) {
    const std::vector<Precedence> precedences = precedences_by_depth(facets, viewport, progress);
    std::uint32_t unit_count = std::ranges::max(units_) + 1;
    for (const Precedence& pair : precedences) {
      if (units_[pair.back] == units_[pair.front]) units_[std::max(pair.back, pair.front)] = unit_count++;
    }
    is_crossed_.resize(unit_count);
    for (std::size_t i = 1; i < precedences.size(); ++i) {
      const Precedence& pair = precedences[i];
      if (pair.back == precedences[i - 1].front && pair.front == precedences[i - 1].back)
        is_crossed_[units_[pair.back]] = is_crossed_[units_[pair.front]] = true;
    }
    const Buckets behind(
        unit_count, precedences.size(), [&](std::size_t i) { return units_[precedences[i].front]; },
        [&](std::size_t i) { return units_[precedences[i].back]; });
    knots_ = knots_of(behind, units_from_afar());
  }

  Layers sort(const Polygons& triangles) && {
    const Buckets members(knots_.size(), facets_.size(), [&](std::size_t i) { return knot_of(i); });
    const auto is_tangled = [&](std::size_t knot) {
      return std::ranges::any_of(members[knot], [&](std::uint32_t i) { return units_[i] != units_[members[knot][0]]; });
    };
    std::vector<std::uint32_t> tangled;
    for (std::size_t knot = 0; knot < members.size(); ++knot) {
      if (is_tangled(knot)) tangled.insert(tangled.end(), members[knot].begin(), members[knot].end());
    }
    std::ranges::sort(tangled);
    cut(tangled, triangles);

    const Buckets fragments(knots_.size(), parents_.size(), [&](std::size_t i) { return knot_of(parents_[i]); });
    const std::vector<Precedence> precedences = judge_overlaps(
        fragments_, progress_, [&](std::uint32_t a, std::uint32_t b, std::span<const Vec2> /*shared*/, auto& found) {
          if (knot_of(parents_[a]) == knot_of(parents_[b])) found.push_back({a, b});
        });
    const Buckets in_front(
        parents_.size(), precedences.size(), [&](std::size_t i) { return precedences[i].back; },
        [&](std::size_t i) { return precedences[i].front; });
    waits_.resize(parents_.size());
    for (const Precedence& pair : precedences) ++waits_[pair.front];
    states_.resize(knots_.size());

    for (std::size_t knot = 0; knot < members.size(); ++knot) {
      if (is_tangled(knot)) {
        untangle(fragments[knot], in_front);
      } else if (!members[knot].empty()) {
        add_layer(facets_, members[knot], patches_[members[knot][0]]);
      }
    }
    return std::move(layers_);
  }

 private:
  struct UnitState {
    std::vector<std::uint32_t> ready;
    std::uint32_t waiting = 0;
  };

  [[nodiscard]] std::uint32_t knot_of(std::size_t facet) const { return knots_[units_[facet]]; }

  /// Where nothing says otherwise the farther comes first, so that a line has whole neighbourhoods on each side of it.
  [[nodiscard]] std::vector<std::uint32_t> units_from_afar() const {
    std::vector<std::uint64_t> keys(facets_.size());
    for (std::uint32_t i = 0; i < keys.size(); ++i)
      keys[i] = static_cast<std::uint64_t>(kGridLimit - facets_.boxes[i].max.z) << 32 | units_[i];
    std::ranges::sort(keys);
    return {keys.begin(), keys.end()};
  }

  /// Lists the fragments of these facets in a tree's order.
  void cut(std::span<const std::uint32_t> tangled, const Polygons& triangles) {
    if (viewport_.goes_by_order() || tangled.empty()) {
      for (const std::uint32_t facet : tangled) fragments_.add(facets_, facet);
      parents_.assign(tangled.begin(), tangled.end());
      return;
    }
    Mesh mesh;
    std::vector<Vec3> corners;
    for (const std::uint32_t facet : tangled) {
      triangles.get_corners(facets_.list[facet].polygon, {}, corners);
      mesh.add_face({corners[0], corners[1], corners[2]});
    }
    const Tree tree = build_tree(mesh, {.bounds = BoundsKind::kOmitted}, progress_.for_parts());
    const Projection& projection = viewport_.projection();
    View view{.eye = projection.eye(), .facing_last = true};
    if (projection.orthographic()) view.direction = projection.ahead();

    const Facets projected = project_facets(TreePolygons(tree), viewport_, false, true).opaque;
    std::vector<std::uint32_t> places(tree.fragments.size(), kNone);
    for (std::uint32_t i = 0; i < projected.size(); ++i) places[projected.list[i].polygon] = i;
    for (const std::uint32_t fragment : drawing_order(tree, view)) {
      if (places[fragment] == kNone) continue;
      parents_.push_back(tangled[tree.fragments[fragment].face]);
      fragments_.add(facets_.list[parents_.back()], projected.boxes[places[fragment]],
                     projected.outline(places[fragment]));
    }
  }

  /// Paints a unit as soon as all that is left of it is ready. When none is, it paints what is ready of one: by choice,
  /// one that must be cut anyway.
  void untangle(std::span<const std::uint32_t> fragments, const Buckets& in_front) {
    std::set<std::pair<int, std::uint32_t>> queue;
    const auto unit_of = [&](std::uint32_t fragment) { return units_[parents_[fragment]]; };
    const auto place_in_queue = [&](std::uint32_t unit) {
      const int urgency = is_crossed_[unit] ? 1 : 2;
      return std::pair(states_[unit].waiting == 0 ? 0 : urgency, states_[unit].ready[0]);
    };
    const auto make_ready = [&](std::uint32_t fragment) {
      UnitState& state = states_[unit_of(fragment)];
      if (!state.ready.empty()) queue.erase(place_in_queue(unit_of(fragment)));
      state.ready.push_back(fragment);
      --state.waiting;
      queue.insert(place_in_queue(unit_of(fragment)));
    };
    for (const std::uint32_t fragment : fragments) ++states_[unit_of(fragment)].waiting;
    for (const std::uint32_t fragment : fragments) {
      if (waits_[fragment] == 0) make_ready(fragment);
    }
    while (!queue.empty()) {
      const std::uint32_t first = queue.begin()->second;
      queue.erase(queue.begin());
      const std::vector<std::uint32_t> ready = std::exchange(states_[unit_of(first)].ready, {});
      add_layer(fragments_, ready, patches_[parents_[first]]);
      for (const std::uint32_t fragment : ready) {
        for (const std::uint32_t next : in_front[fragment]) {
          if (--waits_[next] == 0) make_ready(next);
        }
      }
    }
  }

  void add_layer(const Facets& from, std::span<const std::uint32_t> chosen, std::uint32_t patch) {
    for (const std::uint32_t facet : chosen) layers_.facets.add(from, facet);
    layers_.layer_of.resize(layers_.facets.size(), static_cast<std::uint32_t>(layers_.patches.size()));
    layers_.patches.push_back(patch);
  }

  const Facets& facets_;
  std::span<const std::uint32_t> patches_;
  const Viewport& viewport_;
  Progress& progress_;
  std::vector<std::uint32_t> units_;  // For each facet.
  std::vector<std::uint32_t> knots_;  // For each unit, as are the next two.
  std::vector<bool> is_crossed_;
  std::vector<UnitState> states_;
  Facets fragments_;
  std::vector<std::uint32_t> parents_;  // For each fragment, its facet.
  std::vector<std::uint32_t> waits_;    // For each fragment, how many behind it are still to be painted.
  Layers layers_;
};

}  // namespace

Layers sort_into_layers(const Facets& facets, std::span<const std::uint32_t> patches, const Polygons& triangles,
                        const Viewport& viewport, Progress& progress) {
  if (facets.list.empty()) return {};
  return LayerSorter(facets, patches, viewport, progress).sort(triangles);
}

}  // namespace partita::draw
