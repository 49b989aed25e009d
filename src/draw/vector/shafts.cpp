#include "draw/vector/shafts.h"

#include <numeric>
#include <utility>

#include "draw/vector/cover.h"

namespace partita::draw {
namespace {

constexpr std::size_t kFacetsPerShaft = 4;
/// Deeper forks halve their facets, so no branch is more than 32 longer than this.
constexpr int kDeepestUnevenFork = 30;

using ShaftEnds = std::array<Box, 2>;

/// Each corner goes to the nearer end of the outline's longer axis.
ShaftEnds ends_of(const Facets& facets, std::uint32_t facet) {
  const PageBox box = PageBox::around(facets.outline(facet));
  const bool is_wide = box.high.x - box.low.x > box.high.y - box.low.y;
  const Vec2 middle = (box.low + box.high) * 0.5;
  ShaftEnds ends;
  for (const Vec2& point : facets.outline(facet)) {
    const bool is_past = is_wide ? point.x > middle.x : point.y > middle.y;
    ends[is_past ? 1 : 0].add(Vec3{point.x, point.y, facets.list[facet].nearness.at(point.x, point.y)});
  }
  return ends;
}

/// Parts a run of facets by the coordinate of an end in which they differ most. Returns how many come first.
std::size_t fork_bundle(std::span<std::uint32_t> bundle, std::span<const ShaftEnds> ends, const ShaftEnds& all,
                        double pixels_per_nearness, bool must_halve) {
  const auto spread = [&](int key) {
    return (all[key / 3].max[key % 3] - all[key / 3].min[key % 3]) * (key % 3 == 2 ? pixels_per_nearness : 1);
  };
  const int key = std::ranges::max(std::array{0, 1, 2, 3, 4, 5}, {}, spread);
  const auto place_of = [&](std::uint32_t facet) { return ends[facet][key / 3].center()[key % 3]; };
  const double middle = all[key / 3].center()[key % 3];
  const auto is_low = [&](std::uint32_t facet) { return place_of(facet) < middle; };
  const auto low = static_cast<std::size_t>(std::partition(bundle.begin(), bundle.end(), is_low) - bundle.begin());
  if (!must_halve && low > 0 && low < bundle.size()) return low;
  std::ranges::sort(bundle, {}, [&](std::uint32_t facet) { return std::pair(place_of(facet), facet); });
  return bundle.size() / 2;
}

}  // namespace

ShaftIndex::ShaftIndex(const Facets& facets) : order_(facets.size()) {
  if (order_.empty()) return;
  std::iota(order_.begin(), order_.end(), 0U);
  std::vector<ShaftEnds> ends(facets.size());
  for (std::uint32_t i = 0; i < facets.size(); ++i) ends[i] = ends_of(facets, i);

  double pixels_per_nearness = 0;
  nodes_.push_back({{}, {}, {}, 0, facets.size()});
  std::vector<std::pair<std::uint32_t, int>> waiting{{0, 0}};
  while (!waiting.empty()) {
    const auto [index, depth] = waiting.back();
    waiting.pop_back();
    Node& node = nodes_[index];
    const std::span<std::uint32_t> bundle = std::span(order_).subspan(node.first, node.count);
    ShaftEnds all;
    for (const std::uint32_t facet : bundle) {
      for (int end = 0; end < 2; ++end) all[end].add(ends[facet][end]);
    }
    Box both = all[0];
    both.add(all[1]);
    node.box = PageBox{{both.min.x, both.min.y}, {both.max.x, both.max.y}}.grown(kHair);
    node.middles = {all[0].center(), all[1].center()};
    node.reaches = {all[0].max - node.middles[0], all[1].max - node.middles[1]};
    if (index == 0 && both.max.z > both.min.z)
      pixels_per_nearness = length(node.box.high - node.box.low) / (both.max.z - both.min.z) / 2;
    if (bundle.size() <= kFacetsPerShaft) continue;

    const auto low =
        static_cast<std::uint32_t>(fork_bundle(bundle, ends, all, pixels_per_nearness, depth > kDeepestUnevenFork));
    const auto child = static_cast<std::uint32_t>(nodes_.size());
    const std::uint32_t first = std::exchange(node.first, child);
    const std::uint32_t count = std::exchange(node.count, 0);
    nodes_.push_back({{}, {}, {}, first, low});
    nodes_.push_back({{}, {}, {}, first + low, count - low});
    waiting.insert(waiting.end(), {{child, depth + 1}, {child + 1, depth + 1}});
  }
}

/// A shaft is swept by a box that goes from one end to the other, and each bound leaves a stretch of that way.
bool ShaftIndex::meets(const Node& node, const Probe& probe) {
  if (!node.box.overlaps(probe.box)) return false;
  Stretch way;
  const auto reaches_past = [&](const Ramp& line, double per_nearness) {
    const Vec3 slope{line.per_x, line.per_y, per_nearness};
    const Vec3 size{std::abs(slope.x), std::abs(slope.y), std::abs(slope.z)};
    const auto most = [&](int end) {
      return line.start + dot(slope, node.middles[end]) + dot(size, node.reaches[end]);
    };
    way.keep_positive(most(0), most(1));
    return !way.empty();
  };
  return reaches_past(probe.farthest * -1, 1) && (probe.nearest == nullptr || reaches_past(*probe.nearest, -1)) &&
         std::ranges::all_of(probe.sides, [&](const Ramp& side) { return reaches_past(side, 0); });
}

void ShaftIndex::find(const Probe& probe, std::vector<std::uint32_t>& found) const {
  found.clear();
  std::array<std::uint32_t, kDeepestUnevenFork + 34> waiting{};
  for (std::size_t count = nodes_.empty() ? 0 : 1; count > 0;) {
    const Node& node = nodes_[waiting[--count]];
    if (!meets(node, probe)) continue;
    if (node.count > 0) {
      found.insert(found.end(), order_.begin() + node.first, order_.begin() + node.first + node.count);
    } else {
      waiting[count++] = node.first;
      waiting[count++] = node.first + 1;
    }
  }
}

void ShaftIndex::find_at(Vec2 place, const Ramp& farthest, std::vector<std::uint32_t>& found) const {
  const Vec2 low = place - Vec2{kHair, kHair};
  const Vec2 high = place + Vec2{kHair, kHair};
  const std::array<Ramp, 4> sides{{{1, 0, -low.x}, {-1, 0, high.x}, {0, 1, -low.y}, {0, -1, high.y}}};
  find({{low, high}, sides, farthest}, found);
}

}  // namespace partita::draw
