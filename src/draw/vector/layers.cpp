#include "draw/vector/layers.h"

#include <atomic>
#include <numeric>

#include "base/item_lists.h"
#include "base/parallel.h"
#include "draw/vector/cover.h"
#include "draw/vector/heartbeat.h"
#include "partita/build.h"

namespace partita::draw {
namespace {

constexpr std::size_t kOverlapsPerTask = 1024;
/// They take about 20 bytes each.
constexpr std::size_t kMostPrecedences = 100'000'000;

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

/// A *unit* is a patch, or a facet that had to leave its patch.
class LayerSorter {
 public:
  LayerSorter(const Facets& facets, std::span<const std::uint32_t> patches, const Viewport& viewport,
              Progress& progress)
      : facets_(facets), viewport_(viewport), progress_(progress), units_(patches.begin(), patches.end()) {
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
    const ItemLists behind(
        precedences.size(), unit_count, [&](std::size_t i) { return units_[precedences[i].front]; },
        [&](std::size_t i) { return units_[precedences[i].back]; });
    knots_ = knots_of(behind);
  }

  LayerGraph sort(const Polygons& triangles) && {
    const ItemLists members(facets_.size(), knots_.size(), [&](std::size_t i) { return knot_of(i); });
    const auto is_tangled = [&](std::size_t knot) {
      return std::ranges::any_of(members[knot], [&](std::uint32_t i) { return units_[i] != units_[members[knot][0]]; });
    };
    std::vector<std::uint32_t> tangled;
    for (std::size_t knot = 0; knot < members.size(); ++knot) {
      if (is_tangled(knot)) {
        tangled.insert(tangled.end(), members[knot].begin(), members[knot].end());
      } else {
        for (const std::uint32_t facet : members[knot]) add_whole(facet);
      }
    }
    std::ranges::sort(tangled);
    cut(tangled, triangles);

    // Knots go by their numbers, and the pieces of one in the order of their list.
    const auto knot_at = [&](std::uint32_t piece) { return knot_of(layers_.sources[piece]); };
    std::vector<Precedence> precedences =
        judge_overlaps(layers_.facets, progress_,
                       [&](std::uint32_t a, std::uint32_t b, std::span<const Vec2> /*shared*/, auto& found) {
                         found.push_back(knot_at(a) <= knot_at(b) ? Precedence{a, b} : Precedence{b, a});
                       });
    const auto is_in_one_knot = [&](const Precedence& pair) { return knot_at(pair.back) == knot_at(pair.front); };
    const auto in_knots_end = std::stable_partition(precedences.begin(), precedences.end(), is_in_one_knot);
    std::vector<std::uint32_t> units(layers_.sources.size());
    std::ranges::transform(layers_.sources, units.begin(), [&](std::uint32_t source) { return units_[source]; });
    const ItemLists batches = in_batches(units, {precedences.begin(), in_knots_end}, is_crossed_);

    layers_.layer_of.resize(units.size());
    for (; layers_.count < batches.size(); ++layers_.count) {
      for (const std::uint32_t piece : batches[layers_.count]) layers_.layer_of[piece] = layers_.count;
    }
    for (Precedence& pair : precedences) pair = {layers_.layer_of[pair.back], layers_.layer_of[pair.front]};
    std::erase_if(precedences, [](const Precedence& pair) { return pair.back == pair.front; });
    return {std::move(layers_), std::move(precedences)};
  }

 private:
  [[nodiscard]] std::uint32_t knot_of(std::size_t facet) const { return knots_[units_[facet]]; }

  /// Lists the fragments of these facets in a tree's order.
  void cut(std::span<const std::uint32_t> tangled, const Polygons& triangles) {
    if (viewport_.goes_by_order() || tangled.empty()) {
      for (const std::uint32_t facet : tangled) add_whole(facet);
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
      layers_.sources.push_back(tangled[tree.fragments[fragment].face]);
      layers_.facets.add(facets_.list[layers_.sources.back()], projected.boxes[places[fragment]],
                         projected.outline(places[fragment]));
    }
  }

  void add_whole(std::uint32_t facet) {
    layers_.facets.add(facets_, facet);
    layers_.sources.push_back(facet);
  }

  const Facets& facets_;
  const Viewport& viewport_;
  Progress& progress_;
  std::vector<std::uint32_t> units_;  // For each facet.
  std::vector<std::uint32_t> knots_;  // For each unit, as is the next.
  std::vector<bool> is_crossed_;
  Layers layers_;
};

}  // namespace

LayerGraph sort_into_layers(const Facets& facets, std::span<const std::uint32_t> patches, const Polygons& triangles,
                            const Viewport& viewport, Progress& progress) {
  return LayerSorter(facets, patches, viewport, progress).sort(triangles);
}

}  // namespace partita::draw
