// Points go in one by one, with flips (Lawson 1977), in rounds along a curve (Amenta, Choi and Rote 2003). Then each
// segment is made an edge by flipping those that it crosses (Sloan 1993).
#include "geom/triangulation.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/distinct.h"
#include "base/hash.h"

namespace partita {
namespace {

/// Rounds grow eightfold, and each follows a Z curve.
std::vector<std::uint64_t> insertion_order(std::span<const WholePoint> points) {
  const auto spread = [](std::int32_t coordinate) {
    auto bits = static_cast<std::uint32_t>(coordinate + WholePoint::kReach) >> 16;
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
  };
  std::vector<std::uint64_t> order(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::uint64_t round = 15 - std::min(15, std::countr_zero(mix_bits(i + 1)) / 3);
    order[i] = (round << 28 | spread(points[i].x) << 1 | spread(points[i].y)) << 32 | i;
  }
  std::ranges::sort(order);
  return order;
}

class Triangulator : public Triangulation {
 public:
  explicit Triangulator(std::size_t point_count) {
    constexpr std::int32_t kFar = 2 * WholePoint::kReach;
    points = {{-kFar, -kFar}, {kFar, -kFar}, {kFar, kFar}, {-kFar, kFar}};
    leaving = {0, 2, 4, 6};
    edges = {{0, 2}, {1, 7}, {1, 8}, {2, 1}, {2, 6}, {3, 3}, {3, 9}, {0, 5}, {2, 0}, {0, 4}};
    edges.reserve(6 * point_count + edges.size());
  }

  /// Gives the point's number. The search starts at the edge `near`.
  std::uint32_t add_point(WholePoint point, std::uint32_t near) {
    const std::uint32_t first = locate(point, near);
    const std::array<std::uint32_t, 3> around{first, next(first), next(next(first))};
    std::uint32_t under = kNone;
    for (const std::uint32_t edge : around) {
      if (start_point(edge) == point) return edges[edge].from;
      if (height(edge, point) == 0) under = edge;
    }
    const auto added = static_cast<std::uint32_t>(points.size());
    const auto spokes = static_cast<std::uint32_t>(edges.size());
    points.push_back(point);
    leaving.push_back(spokes);
    for (std::uint32_t i = 0; i < 3; ++i) {
      edges.push_back({added, around[i]});
      edges.push_back({edges[around[i]].from, spokes + 2 * ((i + 2) % 3)});
      edges[around[i]].next = spokes + 2 * ((i + 1) % 3) + 1;
      if (around[i] != under) doubtful_.push_back(around[i]);
    }
    if (under != kNone) {
      uncover(under);
      doubtful_.insert(doubtful_.end(), {next(under ^ 1), next(next(under ^ 1))});
      flip(under);
    }
    restore_circles(false);
    return added;
  }

  /// False once `crossings_left` runs out.
  bool add_segment(std::uint32_t from, std::uint32_t to, std::uint32_t side, std::size_t& crossings_left) {
    for (stretches_.push_back({from, to, side}); !stretches_.empty();) {
      const Stretch stretch = stretches_.back();
      stretches_.pop_back();
      if (stretch.from != stretch.to && !advance(stretch) && crossings_left-- == 0) return false;
    }
    return true;
  }

 private:
  /// A part of a segment that is not yet an edge.
  struct Stretch {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t side;
  };

  /// Positive on the edge's left.
  [[nodiscard]] std::int64_t height(std::uint32_t edge, WholePoint point) const {
    return cross(along(edge), point - start_point(edge));
  }
  [[nodiscard]] WholePoint apex(std::uint32_t edge) const { return start_point(next(edge) ^ 1); }

  /// An edge of the triangle that holds the point. A walk that always turned the same way first could go in circles.
  std::uint32_t locate(WholePoint point, std::uint32_t edge) {
    if (height(edge, point) < 0) edge ^= 1;
    while (true) {
      std::array<std::uint32_t, 2> exits{next(edge), next(next(edge))};
      if (!covers.empty() && random_.below(2) == 0) std::swap(exits[0], exits[1]);
      if (height(exits[0], point) < 0) {
        edge = exits[0] ^ 1;
      } else if (height(exits[1], point) < 0) {
        edge = exits[1] ^ 1;
      } else {
        return edge;
      }
    }
  }

  void flip(std::uint32_t edge) {
    const std::uint32_t left1 = next(edge);
    const std::uint32_t left2 = next(left1);
    const std::uint32_t right1 = next(edge ^ 1);
    const std::uint32_t right2 = next(right1);
    leaving[edges[left1].from] = left1;
    leaving[edges[right1].from] = right1;
    edges[edge] = {edges[right2].from, left2};
    edges[edge ^ 1] = {edges[left2].from, right2};
    edges[left2].next = right1;
    edges[right1].next = edge;
    edges[right2].next = left1;
    edges[left1].next = edge ^ 1;
  }

  /// Only if that is beyond the doubt of rounding, so that flips come to an end.
  [[nodiscard]] bool has_point_in_circle(std::uint32_t edge) const {
    const WholePoint point = apex(edge ^ 1);
    const WholePoint a = start_point(edge) - point;
    const WholePoint b = start_point(edge ^ 1) - point;
    const WholePoint c = apex(edge) - point;
    const auto term = [](WholePoint p, WholePoint q, WholePoint r) {
      return static_cast<double>(dot(p, p)) * static_cast<double>(cross(q, r));
    };
    const std::array terms{term(a, b, c), term(b, c, a), term(c, a, b)};
    return terms[0] + terms[1] + terms[2] > 1e-14 * (std::abs(terms[0]) + std::abs(terms[1]) + std::abs(terms[2]));
  }

  /// After a new point, which is on the left of each doubtful edge, only the right sides can be wrong.
  void restore_circles(bool on_both_sides) {
    while (!doubtful_.empty()) {
      const std::uint32_t edge = doubtful_.back();
      doubtful_.pop_back();
      if (edge < kFrameEdges || edges[edge].cover != kNone || !has_point_in_circle(edge)) continue;
      doubtful_.push_back(next(edge ^ 1));
      doubtful_.push_back(next(next(edge ^ 1)));
      if (on_both_sides) doubtful_.insert(doubtful_.end(), {next(edge), next(next(edge))});
      flip(edge);
    }
  }

  /// Frees the edge, and lists its segments to be added again.
  void uncover(std::uint32_t edge) {
    for (std::uint32_t at = edges[edge].cover; at != kNone; at = covers[at].next)
      stretches_.push_back({edges[edge].from, end(edge), covers[at].side});
    edges[edge].cover = edges[edge ^ 1].cover = kNone;
  }

  void cover(std::uint32_t edge, const Stretch& stretch) {
    for (const std::uint32_t way : {0U, 1U}) {
      covers.push_back({stretch.side ^ way, edges[edge ^ way].cover});
      edges[edge ^ way].cover = static_cast<std::uint32_t>(covers.size() - 1);
    }
    stretches_.push_back({end(edge), stretch.to, stretch.side});
  }

  /// Sends the stretch and the segments on `edge` through the point where they cross.
  void cross_at(std::uint32_t edge, const Stretch& stretch) {
    const WholePoint from = points[stretch.from];
    const WholePoint way = points[stretch.to] - from;
    const double share = static_cast<double>(height(edge, from)) / static_cast<double>(cross(way, along(edge)));
    const WholePoint point{from.x + static_cast<std::int32_t>(std::lround(share * way.x)),
                           from.y + static_cast<std::int32_t>(std::lround(share * way.y))};
    has_bent_ = true;
    const std::size_t first = stretches_.size();
    stretches_.push_back(stretch);
    uncover(edge);
    const std::size_t last = stretches_.size();
    const std::uint32_t middle = add_point(point, edge);
    for (std::size_t i = first; i < last; ++i) {
      stretches_.push_back({middle, stretches_[i].to, stretches_[i].side});
      stretches_[i].to = middle;
    }
  }

  /// Sends the stretch through a point that it misses only by rounding, so that segments that overlap bend alike.
  bool bend_to(std::uint32_t point, const Stretch& stretch) {
    const WholePoint way = points[stretch.to] - points[stretch.from];
    const WholePoint to_point = points[point] - points[stretch.from];
    if (std::abs(cross(way, to_point)) > 4 * std::int64_t{std::max(std::abs(way.x), std::abs(way.y))}) return false;
    if (dot(way, to_point) <= 0 || dot(way, to_point) >= dot(way, way)) return false;
    stretches_.insert(stretches_.end(), {{stretch.from, point, stretch.side}, {point, stretch.to, stretch.side}});
    return true;
  }

  /// Makes an edge of the stretch as far as the next point on it. False if it has to bend before that.
  bool advance(const Stretch& stretch) {
    const WholePoint from = points[stretch.from];
    const WholePoint way = points[stretch.to] - from;
    const auto offset = [&](WholePoint point) { return cross(way, point - from); };
    std::uint32_t edge = leaving[stretch.from];
    for (;; edge = clockwise(edge)) {
      const std::int64_t turn = cross(way, along(edge));
      if (turn == 0 && dot(way, along(edge)) > 0) {
        cover(edge, stretch);
        return true;
      }
      if (turn < 0 && offset(apex(edge)) > 0) break;
    }
    crossed_.clear();
    for (edge = next(edge);;) {
      if (has_bent_ && (bend_to(edges[edge].from, stretch) || bend_to(end(edge), stretch))) return false;
      if (edges[edge].cover != kNone) {
        cross_at(edge, stretch);
        return false;
      }
      crossed_.push_back(edge);
      const std::int64_t side = offset(apex(edge ^ 1));
      if (side == 0) break;
      edge = side > 0 ? next(edge ^ 1) : next(next(edge ^ 1));
    }
    // Some crossed edge is always the diagonal of a convex pair of triangles.
    while (!crossed_.empty()) {
      std::erase_if(crossed_, [&](std::uint32_t diagonal) {
        const WholePoint left = apex(diagonal);
        const WholePoint right = apex(diagonal ^ 1);
        if (cross(left - right, start_point(diagonal) - right) <= 0) return false;
        if (cross(left - right, start_point(diagonal ^ 1) - right) >= 0) return false;
        flip(diagonal);
        if (std::min(offset(left), offset(right)) < 0 && std::max(offset(left), offset(right)) > 0) return false;
        if (offset(left) == 0 && offset(right) == 0) cover(right == from ? diagonal : diagonal ^ 1, stretch);
        doubtful_.push_back(diagonal);
        return true;
      });
    }
    restore_circles(true);
    return true;
  }

  std::vector<std::uint32_t> doubtful_;
  std::vector<std::uint32_t> crossed_;
  std::vector<Stretch> stretches_;
  Random random_{0};
  bool has_bent_ = false;
};

}  // namespace

std::optional<Triangulation> triangulate(std::span<const WholePoint> ends, std::size_t most_crossings) {
  const auto distinct = find_distinct(ends.size(), [&](std::size_t i) { return ends[i]; });
  Triangulator triangles(distinct.values.size());
  triangles.covers.reserve(ends.size());
  std::vector<std::uint32_t> numbers(distinct.values.size());
  for (const std::uint64_t key : insertion_order(distinct.values)) {
    const auto i = static_cast<std::uint32_t>(key);
    numbers[i] = triangles.add_point(distinct.values[i], triangles.leaving.back());
  }
  for (std::uint32_t i = 0; i < ends.size(); i += 2) {
    if (!triangles.add_segment(numbers[distinct.ids[i]], numbers[distinct.ids[i + 1]], i, most_crossings))
      return std::nullopt;
  }
  return triangles;
}

}  // namespace partita
