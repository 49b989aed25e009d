// Turn a line of sight between two zones counter-clockwise until it jams. It then rests on two points, each a corner
// of one of the zones or of a wall. So it is either a tangent that leaves a zone's corner with the zone on its left,
// or it passes one wall's corner on the right and then another's on the left:
//
//       zone                                    wall
//      \    /                                  \    /
//       \  /                                    \  /
//        *- - - - - >            - - - - *- - - - *- - - - >
//                                       / \ wall
//
// Both kinds are found by looking from corners through the triangles (Bungiu et al. 2014). The tangents of a convex
// zone add up to one full turn, so a zone costs about as much as the view from one point.
//
// A direction always stands for the one a hair clockwise of it, so no line runs through a third point.
#pragma once

#include <atomic>
#include <utility>

#include "base/buffer.h"
#include "vis/bit_rows.h"
#include "vis/floor_plan.h"

namespace partita {

inline constexpr std::uint32_t kNowhere = Triangulation::kNone;

/// Whether `way` is in the half turn that ends at `last`.
inline bool in_half_turn(WholePoint way, WholePoint last) {
  const std::int64_t turn = cross(way, last);
  return turn > 0 || (turn == 0 && dot(way, last) > 0);
}

/// All that a ray needs of the triangle that it enters by an edge.
struct PlanStep {
  WholePoint apex;
  /// The edges by which it enters the next triangle, or `kNowhere` at a wall.
  std::uint32_t right;
  std::uint32_t left;
  std::uint32_t zone;
  /// The apex's number, if no wall touches it.
  std::uint32_t open_apex;
};

/// The walls at a point that has over half a turn of open floor: it lies counter-clockwise from `first` to `last`.
struct WallCorner {
  WholePoint first{};
  WholePoint last{};
};

/// The plan, laid out for looking through it.
struct PlanTables {
  explicit PlanTables(const FloorPlan& floor_plan, std::size_t zone_count);

  [[nodiscard]] std::uint32_t beyond(std::uint32_t edge) const { return plan.is_wall[edge] != 0 ? kNowhere : edge ^ 1; }

  /// A zone's convex corner, as the edges that leave it: the zone lies counter-clockwise from `first` to `last`.
  struct ZoneCorner {
    std::uint32_t first;
    std::uint32_t last;
    std::uint32_t next;
  };

  const FloorPlan& plan;
  Buffer<PlanStep> steps;
  std::vector<std::uint8_t> touches_wall;
  std::vector<WallCorner> wall_corners;
  /// The `last` edge of each of those.
  std::vector<std::uint32_t> wall_corner_edges;
  /// A linked list for each zone.
  std::vector<std::uint32_t> first_corner;
  std::vector<ZoneCorner> zone_corners;
};

inline PlanTables::PlanTables(const FloorPlan& floor_plan, std::size_t zone_count)
    : plan(floor_plan),
      steps(plan.zone_of.size()),
      touches_wall(plan.triangles.points.size()),
      wall_corners(touches_wall.size()),
      first_corner(zone_count, kNowhere) {
  const Triangulation& triangles = plan.triangles;
  for (std::uint32_t edge = 0; edge < steps.size(); ++edge)
    touches_wall[triangles.edges[edge].from] |= plan.is_wall[edge];
  for (std::uint32_t edge = 0; edge < steps.size(); ++edge) {
    const std::uint32_t zone = plan.zone_of[edge];
    if (zone == PlanLine::kNoRoom) continue;
    const std::uint32_t right = triangles.next(edge);
    const std::uint32_t apex = triangles.end(right);
    steps[edge] = {triangles.points[apex], beyond(right), beyond(triangles.next(right)), zone,
                   touches_wall[apex] != 0 ? kNowhere : apex};

    // The floor on this edge's left is clockwise of `last`, at the point where the edge ends.
    const std::uint32_t last = edge ^ 1;
    if (plan.is_wall[last] == 0 && plan.zone_of[last] == zone) continue;
    std::uint32_t first = right;
    while (plan.is_wall[first] == 0 && plan.zone_of[first ^ 1] == zone) first = triangles.clockwise(first);
    if (plan.is_wall[first] == 0 && cross(triangles.along(first), triangles.along(last)) > 0) {
      zone_corners.push_back({first, last, first_corner[zone]});
      first_corner[zone] = static_cast<std::uint32_t>(zone_corners.size() - 1);
    }
    if (plan.is_wall[last] == 0) continue;
    while (plan.is_wall[first] == 0) first = triangles.clockwise(first);
    if (first == last || cross(triangles.along(first), triangles.along(last)) < 0) {
      wall_corners[triangles.end(edge)] = {triangles.along(first), triangles.along(last)};
      wall_corner_edges.push_back(last);
    }
  }
}

/// Looks from corners. It belongs to one thread.
class Lookout {
 public:
  Lookout(const PlanTables& tables, BitRows& seen)
      : tables_(tables),
        triangles_(tables.plan.triangles),
        seen_(seen),
        waiting_(triangles_.points.size()),
        listed_at_(tables.first_corner.size()),
        behind_(listed_at_.size() + 1),
        ahead_(listed_at_.size() + 1) {}

  /// Triangles entered and pairs joined so far.
  [[nodiscard]] std::uint64_t work() const { return work_; }

  /// Calls `enter(zone)` for what the corner's tangents meet.
  template <class Enter>
  void follow_tangents(const PlanTables::ZoneCorner& corner, const Enter& enter) {
    const WholePoint last = triangles_.along(corner.last);
    for (std::uint32_t edge = corner.first; tables_.plan.is_wall[edge] == 0; edge = triangles_.clockwise(edge)) {
      Wedge wedge = wedge_clockwise_of(edge);
      if (!narrow(wedge, last)) break;
      enter(tables_.plan.zone_of[edge ^ 1]);
      start(wedge);
    }
    spread(triangles_.start_point(corner.first), enter, [](std::uint32_t /*edge*/, WholePoint /*way*/) {});
  }

  /// Joins the zones along each line to another wall's corner. Such a line could be found from both, so only those
  /// that lead up are. Calls `enter(zone)` for what is in view.
  template <class Enter>
  void follow_lines_past(std::uint32_t last_edge, const Enter& enter) {
    const WholePoint eye = triangles_.start_point(last_edge);
    const auto pass = [&](std::uint32_t edge, WholePoint way) {
      const WallCorner& corner = tables_.wall_corners[triangles_.edges[edge].from];
      if (in_half_turn(way, corner.first) && in_half_turn(way, corner.last)) join_along(last_edge, edge, way);
    };
    std::uint32_t edge = last_edge;
    do {
      Wedge wedge = wedge_clockwise_of(edge);
      if (narrow(wedge, -triangles_.along(last_edge)) && narrow(wedge, {-1, 0})) {
        if (wedge.edge != kNowhere && cross(wedge.left.way, triangles_.along(edge)) == 0)
          pass(wedge.edge, wedge.left.way);
        start(wedge);
      }
      edge = triangles_.clockwise(edge);
    } while (tables_.plan.is_wall[edge] == 0);
    spread(eye, enter, pass);
  }

 private:
  /// A side of a wedge. Two wedges that part at a point in the open are joined again behind it, so that a view enters
  /// a triangle once for each gap between walls. Until then `parted_at` is that point.
  struct Ray {
    WholePoint way;
    std::uint32_t parted_at;
  };

  struct Wedge {
    Ray right;
    Ray left;
    std::uint32_t edge;
  };

  /// The view through the triangle on the right of `edge`, from its start.
  [[nodiscard]] Wedge wedge_clockwise_of(std::uint32_t edge) const {
    const std::uint32_t right = triangles_.clockwise(edge);
    return {{triangles_.along(right), triangles_.end(right)},
            {triangles_.along(edge), triangles_.end(edge)},
            tables_.beyond(triangles_.next(right))};
  }

  /// To the half turn that ends at `last`. False if nothing is left.
  static bool narrow(Wedge& wedge, WholePoint last) {
    const bool has_left = in_half_turn(wedge.left.way, last);
    const bool has_right = in_half_turn(last, -wedge.right.way);
    if (!has_left) wedge.left = {last, kNowhere};
    if (!has_right) wedge.right = {-last, kNowhere};
    return has_left || has_right;
  }

  /// Call it for the wedges of one eye in clockwise order.
  void start(Wedge wedge) {
    const std::uint32_t point = wedge.left.parted_at;
    const bool rejoins = point != kNowhere && point == last_right_ && tables_.touches_wall[point] == 0;
    last_right_ = std::exchange(wedge.right.parted_at, kNowhere);
    (rejoins ? wedges_.back().right.parted_at : wedge.left.parted_at) = rejoins ? point : kNowhere;
    if (wedge.edge != kNowhere) wedges_.push_back(wedge);
  }

  /// Calls `enter(zone)` for each triangle in view, and `pass(edge, way)` for each edge whose left end is in view and
  /// on a wall. The right one of two wedges goes first, so it is the one that waits for the other.
  template <class Enter, class Pass>
  void spread(WholePoint eye, const Enter& enter, const Pass& pass) {
    last_right_ = kNowhere;
    std::uint64_t entered = 0;
    while (!wedges_.empty()) {
      auto [right, left, edge] = wedges_.back();
      wedges_.pop_back();
      while (edge != kNowhere) {
        const PlanStep& step = tables_.steps[edge];
        enter(step.zone);
        ++entered;
        const WholePoint way = step.apex - eye;
        const std::int64_t past_right = cross(right.way, way);
        const std::int64_t past_left = cross(left.way, way);
        if (past_right <= 0) {
          if (right.parted_at != kNowhere)
            right = past_right < 0 ? waiting_[right.parted_at] : Ray{way, step.open_apex};
          edge = step.left;
          continue;
        }
        edge = step.right;
        if (past_left > 0) {
          if (left.parted_at == kNowhere) continue;
          waiting_[left.parted_at] = right;
          break;
        }
        if (step.open_apex == kNowhere && edge != kNowhere) pass(edge, way);
        if (past_left < 0 && step.left != kNowhere) wedges_.push_back({{way, step.open_apex}, left, step.left});
        if (past_left < 0 || left.parted_at != kNowhere) left = {way, step.open_apex};
      }
    }
    work_ += entered;
  }

  /// `first`, and the zones that a ray meets from `edge` on, each once.
  std::span<const std::uint32_t> list_zones(std::uint32_t first, WholePoint eye, WholePoint way, std::uint32_t edge,
                                            Buffer<std::uint32_t>& zones) {
    const std::uint64_t stamp = ++work_;
    std::uint64_t entered = 0;
    std::size_t count = 1;
    zones[0] = first;
    listed_at_[first] = stamp;
    for (; edge != kNowhere; ++entered) {
      const PlanStep& step = tables_.steps[edge];
      zones[count] = step.zone;
      count += std::exchange(listed_at_[step.zone], stamp) != stamp ? 1 : 0;
      edge = cross(way, step.apex - eye) >= 0 ? step.right : step.left;
    }
    work_ += entered;
    return {zones.data(), count};
  }

  /// The zones behind the corner where `last_edge` starts see those from the edge `ahead` on.
  void join_along(std::uint32_t last_edge, std::uint32_t ahead, WholePoint way) {
    const WholePoint eye = triangles_.start_point(last_edge);
    std::uint32_t back = triangles_.clockwise(last_edge);
    while (cross(way, triangles_.along(back)) <= 0) back = triangles_.clockwise(back);
    const std::vector<std::uint32_t>& zone_of = tables_.plan.zone_of;
    const auto behind = list_zones(zone_of[back], eye, -way, tables_.beyond(triangles_.next(back)), behind_);
    const auto beyond = list_zones(zone_of[ahead], eye, way, ahead, ahead_);
    work_ += behind.size() * beyond.size() / 4;
    for (const std::uint32_t zone : behind) {
      const std::span<std::uint64_t> row = seen_[zone];
      for (const std::uint32_t other : beyond) {
        const std::atomic_ref word(row[other / 64]);
        const std::uint64_t bit = std::uint64_t{1} << other % 64;
        if ((word.load(std::memory_order_relaxed) & bit) == 0) word.fetch_or(bit, std::memory_order_relaxed);
      }
    }
  }

  const PlanTables& tables_;
  const Triangulation& triangles_;
  BitRows& seen_;
  std::vector<Wedge> wedges_;
  /// For each point: the right side of the wedge that waits behind it.
  Buffer<Ray> waiting_;
  std::uint32_t last_right_ = kNowhere;
  std::uint64_t work_ = 0;
  /// For each zone: `work_` at the start of the last list that took it.
  std::vector<std::uint64_t> listed_at_;
  Buffer<std::uint32_t> behind_;
  Buffer<std::uint32_t> ahead_;
};

}  // namespace partita
