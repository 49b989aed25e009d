// A sweep from left to right clips each ear as soon as it has passed it, after joining each hole to what it has passed
// (Garey, Johnson, Preparata and Tarjan 1978). Flips then remove needless slivers (Lawson 1977), and dropping diagonals
// leaves convex pieces (Hertel and Mehlhorn 1983). Every step keeps the outline, whatever the geometry.
#include "csg/region_faces.h"

#include <cassert>
#include <numeric>

#include "csg/spots.h"

namespace partita::csg {
namespace {

Int128 wide_cross(Vector2<std::int64_t> a, Vector2<std::int64_t> b) { return Int128{a.x} * b.y - Int128{a.y} * b.x; }

Vec2 as_doubles(Vector2<std::int64_t> point) { return {static_cast<double>(point.x), static_cast<double>(point.y)}; }

}  // namespace

int RegionFiller::turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
  return sign_of(wide_cross(at(b) - at(a), at(c) - at(b)));
}

/// By so much that no later rounding makes it straight.
bool RegionFiller::is_sharp(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
  constexpr double kLeastBulge = 8 * kFinePerStep;
  const Vec2 chord = as_doubles(at(c) - at(a));
  return cross(as_doubles(at(b) - at(a)), chord) > kLeastBulge * (std::abs(chord.x) + std::abs(chord.y));
}

void RegionFiller::join(std::uint32_t first, std::uint32_t second) {
  links_[first].after = second;
  links_[second].before = first;
}

std::uint32_t RegionFiller::add_diagonal(std::uint32_t from, std::uint32_t to) {
  const auto first = static_cast<std::uint32_t>(links_.size());
  links_.push_back({.corner = links_[from].corner, .twin = first + 1, .is_swept = links_[from].is_swept});
  links_.push_back({.corner = links_[to].corner, .twin = first, .is_swept = links_[to].is_swept});
  const std::uint32_t before_to = links_[to].before;
  join(links_[from].before, first);
  join(first, to);
  join(before_to, first + 1);
  join(first + 1, from);
  return first;
}

void RegionFiller::link_edges(std::span<const Edge> edges) {
  const auto start_of = [&](std::uint32_t edge) { return edges[edge].from; };
  order_.resize(edges.size());
  std::iota(order_.begin(), order_.end(), 0U);
  std::ranges::sort(order_, {}, [&](std::uint32_t edge) { return std::pair(start_of(edge), edge); });
  const auto first_from = [&](std::uint32_t point) { return std::ranges::lower_bound(order_, point, {}, start_of); };
  for (std::uint32_t edge = 0; edge < edges.size(); ++edge) {
    // Where the outline touches itself, the region's corner ends at the first edge clockwise from this one.
    const auto way_of = [&](std::uint32_t next) { return flat_[*first_from(edges[next].to)] - flat_[next]; };
    const auto is_sooner = [&](std::uint32_t a, std::uint32_t b) {
      const Point back = flat_[edge] - flat_[a];
      const auto half_of = [&](Point way) {
        const Int128 side = wide_cross(back, way);
        return side < 0 ? 0 : side > 0 ? 2 : dot(as_doubles(back), as_doubles(way)) < 0 ? 1 : 3;
      };
      const std::array<int, 2> halves = {half_of(way_of(a)), half_of(way_of(b))};
      return halves[0] != halves[1] ? halves[0] < halves[1] : wide_cross(way_of(a), way_of(b)) < 0;
    };
    std::uint32_t best = kNone;
    for (auto next = first_from(edges[edge].to); next != order_.end() && start_of(*next) == edges[edge].to; ++next) {
      if (links_[*next].before == kNone && (best == kNone || is_sooner(*next, best))) best = *next;
    }
    assert(best != kNone);
    join(edge, best);
  }
}

bool RegionFiller::is_one_convex_loop() const {
  std::size_t count = 0;
  std::uint32_t link = 0;
  do {
    if (!is_sharp(links_[link].before, link, links_[link].after)) return false;
    link = links_[link].after;
    ++count;
  } while (link != 0);
  return count == links_.size();
}

/// The nearest that the sweep is crossing and that has the region above it, or kNone.
std::uint32_t RegionFiller::edge_below(std::uint32_t link) {
  std::erase_if(waiting_,
                [&](std::uint32_t edge) { return links_[edge].is_in_face || links_[links_[edge].after].is_swept; });
  const auto rises_over = [&](std::uint32_t later, std::uint32_t earlier) {
    const int start = turn(earlier, links_[earlier].after, later);
    return (start != 0 ? start : turn(earlier, links_[earlier].after, links_[later].after)) > 0;
  };
  std::uint32_t best = kNone;
  for (const std::uint32_t edge : waiting_) {
    if (turn(edge, links_[edge].after, link) <= 0) continue;
    if (best == kNone ||
        (ranks_[links_[edge].corner] > ranks_[links_[best].corner] ? rises_over(edge, best) : !rises_over(best, edge)))
      best = edge;
  }
  return best;
}

/// Returns the link that is left at the corner before the tip, or kNone if the loop is used up.
std::uint32_t RegionFiller::clip_ear(std::uint32_t tip) {
  const std::uint32_t before = links_[tip].before;
  const std::uint32_t after = links_[tip].after;
  const bool is_last = links_[after].after == before;
  const std::uint32_t left = is_last ? kNone : add_diagonal(before, after);
  for (const std::uint32_t link : {before, tip, links_[tip].after}) links_[link].is_in_face = true;
  return left;
}

void RegionFiller::pass_corner(std::uint32_t link) {
  links_[link].is_swept = true;
  const auto is_ear = [&](std::uint32_t tip) {
    const Link& own = links_[tip];
    return own.is_swept && links_[own.before].is_swept && links_[own.after].is_swept &&
           turn(own.before, tip, own.after) > 0;
  };
  while (is_ear(links_[link].before)) {
    if (clip_ear(links_[link].before) == kNone) return;
  }
  while (is_ear(links_[link].after)) {
    link = clip_ear(links_[link].after);
    if (link == kNone) return;
  }
  if (!links_[links_[link].after].is_swept) waiting_.push_back(link);
}

/// Each hole looks at all the edges that the sweep is crossing, which are fewest that way.
void RegionFiller::turn_long_way_across() {
  Vec2 lengths;
  for (std::uint32_t link = 0; link < links_.size(); ++link) {
    const Vec2 edge = as_doubles(at(links_[link].after) - at(link));
    lengths = lengths + Vec2{std::abs(edge.x), std::abs(edge.y)};
  }
  const auto [left, right] = std::ranges::minmax(flat_, {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(flat_, {}, &Point::y);
  if (lengths.x * static_cast<double>(top.y - bottom.y) <= 2 * lengths.y * static_cast<double>(right.x - left.x))
    return;
  for (Point& point : flat_) point = {point.y, -point.x};
}

void RegionFiller::sweep() {
  std::ranges::sort(order_, {},
                    [&](std::uint32_t corner) { return std::tuple(flat_[corner].x, flat_[corner].y, corner); });
  ranks_.resize(order_.size());
  for (std::uint32_t rank = 0; rank < order_.size(); ++rank) ranks_[order_[rank]] = rank;
  waiting_.clear();
  for (const std::uint32_t link : order_) {
    const Link own = links_[link];
    const bool starts_hole =
        !links_[own.before].is_swept && !links_[own.after].is_swept && turn(own.before, link, own.after) < 0;
    if (std::uint32_t latest = starts_hole ? edge_below(link) : kNone; latest != kNone) {
      for (std::uint32_t passed = latest; links_[passed].is_swept; passed = links_[passed].before) {
        if (ranks_[links_[passed].corner] > ranks_[links_[latest].corner]) latest = passed;
      }
      pass_corner(add_diagonal(link, latest));
    }
    pass_corner(link);
  }
  // Only straight or crossed loops are left.
  for (std::uint32_t link = 0; link < links_.size(); ++link) {
    if (!links_[link].is_in_face && links_[links_[link].after].after != link) clip_ear(link);
  }
}

void RegionFiller::flip_to_delaunay() {
  waiting_.clear();
  for (auto link = static_cast<std::uint32_t>(flat_.size()); link < links_.size(); link += 2) waiting_.push_back(link);
  // Flips can take time as the square of the corners, and only the first few matter.
  for (std::size_t flips = 32 * flat_.size(); !waiting_.empty() && flips > 0;) {
    const std::uint32_t link = waiting_.back();
    waiting_.pop_back();
    const std::uint32_t twin = links_[link].twin;
    if (twin == kNone || !links_[link].is_in_face || !links_[twin].is_in_face) continue;
    const std::array<std::uint32_t, 4> round = {links_[link].after, links_[link].before, links_[twin].after,
                                                links_[twin].before};
    const auto angle_at = [&](std::uint32_t tip, std::uint32_t from, std::uint32_t to) {
      const Vec2 a = as_doubles(at(from) - at(tip));
      const Vec2 b = as_doubles(at(to) - at(tip));
      return Vec2{dot(a, b), cross(a, b)};
    };
    const Vec2 one = angle_at(round[1], link, twin);
    const Vec2 other = angle_at(round[3], twin, link);
    // The two angles must add up to clearly more than half a turn.
    if (one.x * other.y + one.y * other.x >= -1e-9 * (std::abs(one.x * other.y) + std::abs(one.y * other.x)) ||
        turn(round[1], link, round[3]) <= 0 || turn(round[3], twin, round[1]) <= 0)
      continue;
    links_[link].corner = links_[round[3]].corner;
    links_[twin].corner = links_[round[1]].corner;
    for (const auto& [a, b, c] : {std::array{link, round[1], round[2]}, std::array{twin, round[3], round[0]}}) {
      join(a, b);
      join(b, c);
      join(c, a);
    }
    waiting_.insert(waiting_.end(), round.begin(), round.end());
    --flips;
  }
}

void RegionFiller::merge_convex() {
  for (auto link = static_cast<std::uint32_t>(flat_.size()); link < links_.size(); link += 2) {
    const Link one = links_[link];
    const Link other = links_[link + 1];
    if (!one.is_in_face || !other.is_in_face || !is_sharp(one.before, link, links_[other.after].after) ||
        !is_sharp(other.before, link + 1, links_[one.after].after))
      continue;
    join(one.before, other.after);
    join(other.before, one.after);
    links_[link].is_in_face = links_[link + 1].is_in_face = false;
  }
}

void RegionFiller::outline(std::span<const Edge> edges, Vec3 normal) {
  const FlatAxes axes(normal);
  flat_.clear();
  links_.clear();
  for (const Edge& edge : edges) {
    const Vector3<std::int64_t> point = points_[edge.from].as<std::int64_t>();
    links_.push_back({.corner = static_cast<std::uint32_t>(flat_.size()), .is_in_face = true});
    flat_.push_back({point[axes.right], point[axes.up]});
  }
  link_edges(edges);
}

void RegionFiller::fill(std::span<const Edge> edges, Vec3 normal, bool wants_triangles) {
  outline(edges, normal);
  if (edges.size() == 3 || (!wants_triangles && is_one_convex_loop())) return;
  for (Link& link : links_) link.is_in_face = false;
  if (edges.size() > 64) turn_long_way_across();
  sweep();
  flip_to_delaunay();
  if (!wants_triangles) merge_convex();
}

}  // namespace partita::csg
