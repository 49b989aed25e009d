#include "draw/vector/surfaces.h"

#include "base/decimal.h"
#include "base/distinct.h"
#include "base/groups.h"
#include "base/item_lists.h"

namespace partita::draw {
namespace {

/// In pixels: enough for the seam of a surface that closes on itself but for rounding.
constexpr double kWeldStep = 0x1p-20;

/// An edge as one facet has it, with its ends in an order that its neighbour agrees with.
struct FacetSide {
  std::array<Vec2, 2> ends;
  std::array<double, 2> nearness;
  std::uint32_t facet;
  bool is_reversed;
};

/// One for each of their points.
std::vector<FacetSide> sides_of(const Facets& facets) {
  std::vector<FacetSide> sides;
  sides.reserve(facets.points.size());
  const auto welded = [](Vec2 point) {
    return Vec2{round_to_integer(point.x / kWeldStep) + 0.5, round_to_integer(point.y / kWeldStep) + 0.5};
  };
  for (std::uint32_t facet = 0; facet < facets.size(); ++facet) {
    const std::span<const Vec2> outline = facets.outline(facet);
    const Ramp& ramp = facets.list[facet].nearness;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      Vec2 from = outline[i];
      Vec2 to = outline[(i + 1) % outline.size()];
      const bool is_reversed = std::pair(welded(to).x, welded(to).y) < std::pair(welded(from).x, welded(from).y);
      if (is_reversed) std::swap(from, to);
      sides.push_back({{welded(from), welded(to)}, {ramp.at(from.x, from.y), ramp.at(to.x, to.y)}, facet, is_reversed});
    }
  }
  return sides;
}

}  // namespace

Surfaces::Surfaces(const Facets& facets, const Viewport& viewport, std::span<const std::uint32_t> layer_of)
    : heads(facets.size()) {
  const std::vector<FacetSide> sides = sides_of(facets);
  const auto lines = find_distinct(sides.size(), [&](std::size_t i) { return sides[i].ends; });
  const ItemLists along(lines.ids, lines.values.size());
  const auto do_meet = [&](const FacetSide& a, const FacetSide& b) {
    const auto are_level = [&](double one, double other) {
      return std::max(one, other) <= viewport.lifted({0, 0, std::min(one, other)}, kWidestTie).start;
    };
    return a.is_reversed != b.is_reversed && (layer_of.empty() || layer_of[a.facet] == layer_of[b.facet]) &&
           (viewport.goes_by_order() || std::ranges::equal(a.nearness, b.nearness, are_level));
  };
  std::vector<bool> is_contour(sides.size(), true);
  Groups groups(facets.size());
  std::vector<std::uint32_t> stack;
  for (std::size_t line = 0; line < along.size(); ++line) {
    // Seen along an axis, edges at many depths may fall on one line.
    stack.assign(along[line].begin(), along[line].end());
    std::ranges::sort(stack, {},
                      [&](std::uint32_t i) { return std::pair(sides[i].nearness[0] + sides[i].nearness[1], i); });
    for (std::size_t i = 1; i < stack.size(); ++i) {
      if (!is_contour[stack[i - 1]] || !do_meet(sides[stack[i - 1]], sides[stack[i]])) continue;
      is_contour[stack[i - 1]] = is_contour[stack[i]] = false;
      groups.join(sides[stack[i - 1]].facet, sides[stack[i]].facet);
    }
  }
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (!is_contour[i] || sides[i].ends[0] == sides[i].ends[1]) continue;
    const Facet& facet = facets.list[sides[i].facet];
    const std::size_t next = i + 1 < facet.corners.first + facet.corners.count ? i + 1 : facet.corners.first;
    contours.add(facet, {}, std::array{facets.points[i], facets.points[next]});
    contour_facets.push_back(sides[i].facet);
  }
  for (std::uint32_t facet = 0; facet < facets.size(); ++facet) heads[facet] = groups.head_of(facet);
}

}  // namespace partita::draw
