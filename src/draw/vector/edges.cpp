#include "draw/vector/edges.h"

#include "base/distinct.h"
#include "base/item_lists.h"
#include "draw/outlines.h"
#include "draw/vector/heartbeat.h"
#include "geom/box_index.h"

namespace partita::draw {
namespace {

/// A triangle as one of its edges has it.
struct Wing {
  std::uint32_t from;
  std::uint32_t to;
  std::uint32_t tip;
  std::uint32_t triangle;
};

class EdgeFinder {
 public:
  EdgeFinder(const MeshPolygons& triangles, const Viewport& viewport, Edges which, const FigureOptions& options)
      : triangles_(triangles), viewport_(viewport), which_(which), flattest_(std::cos(radians(options.crease_angle))) {
    const Projection& projection = viewport.projection();
    std::vector<Vec3> corners;
    std::vector<Vec3> all_corners;
    std::vector<std::uint32_t> kept;
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
      get_view_corners(triangles, i, projection, corners);
      const std::array sides{corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]};
      const Vec3 normal = cross(sides[0], sides[1]);
      // Rounding decides which way a needle faces. Its neighbours meet across it, as at a T-junction.
      if (length(normal) <= kEdgeSlack / 2 * std::max({length(sides[0]), length(sides[1]), length(sides[2])})) continue;
      if (options.cull_back_faces && is_back_face(triangles.look(i), projection.facing(corners[0], normal))) continue;
      kept.push_back(i);
      for (const Vec3& corner : corners) all_corners.push_back(corner + Vec3{});
    }
    const Distinct<Vec3> welded = find_distinct(all_corners.size(), [&](std::size_t i) { return all_corners[i]; });
    places_.assign(welded.values.begin(), welded.values.end());
    wings_.reserve(all_corners.size());
    for (std::size_t i = 0; i < all_corners.size(); ++i) {
      const auto corner = [&](std::size_t step) { return welded.ids[i / 3 * 3 + (i + step) % 3]; };
      wings_.push_back({std::min(corner(0), corner(1)), std::max(corner(0), corner(1)), corner(2), kept[i / 3]});
    }
  }

  std::vector<OutlinedEdge> find(Heartbeat heartbeat) && {
    const auto edges = find_distinct(wings_.size(), [&](std::size_t i) {
      return std::array{wings_[i].from, wings_[i].to};
    });
    const ItemLists wings_at(edges.ids, edges.values.size());
    std::vector<std::uint32_t> lone;
    for (std::size_t edge = 0; edge < wings_at.size(); ++edge) {
      const std::span<const std::uint32_t> wings = wings_at[edge];
      if (wings.size() == 1) {
        lone.push_back(wings[0]);
      } else {
        consider(wings_[wings[0]].from, wings_[wings[0]].to, wings);
      }
    }
    match_along_lines(lone, heartbeat);
    return chained();
  }

 private:
  /// `wings` are all that meet between the two places.
  void consider(std::uint32_t from, std::uint32_t to, std::span<const std::uint32_t> wings) {
    const Vec3 along = normalized(places_[to] - places_[from]);
    const auto normal_of = [&](const Wing& wing) {
      return normalized(cross(along, places_[wing.tip] - places_[wing.from]));
    };
    const Vec3 first_normal = normal_of(wings_[wings[0]]);
    bool has_left = false;
    bool has_right = false;
    bool goes_on = false;
    bool branches = false;
    bool parts_faces = false;
    std::uint32_t last = 0;
    for (const std::uint32_t index : wings) {
      const Wing& wing = wings_[index];
      const Vec3 normal = normal_of(wing);
      const double side = viewport_.projection().facing(places_[from], normal);
      has_left = has_left || side >= kEdgeOn;
      has_right = has_right || side <= -kEdgeOn;
      const double flatness = -dot(normal, first_normal) + 1e-9;
      goes_on = goes_on || (index != wings[0] && flatness >= flattest_);
      branches = branches || (wings.size() > 2 && std::abs(flatness) + 2e-9 < flattest_);
      parts_faces =
          parts_faces || triangles_.source_face(wing.triangle) != triangles_.source_face(wings_[wings[0]].triangle);
      last = std::max(last, wing.triangle);
    }
    const bool is_real = parts_faces || wings.size() == 1;
    if (has_left != has_right || (is_real && (which_ == Edges::kAll || !goes_on || branches)))
      found_.push_back({from, to, kNone, last});
  }

  /// An edge that no other triangle shares from end to end may still meet some along parts of it.
  void match_along_lines(std::span<const std::uint32_t> lone, Heartbeat& heartbeat) {
    Box all;
    for (const Vec3& place : places_) all.add(place);
    const Grid grid(all.grown(1));
    std::vector<GridBox> boxes;
    for (const std::uint32_t wing : lone) {
      Box box;
      box.add(places_[wings_[wing].from]);
      box.add(places_[wings_[wing].to]);
      boxes.push_back({grid.snap(box.grown(kEdgeSlack).min), grid.snap(box.grown(kEdgeSlack).max)});
    }
    const BoxIndex index(boxes, true);
    std::vector<std::uint32_t> near;
    for (std::size_t i = 0; i < lone.size(); ++i) {
      index.find(boxes[i], near);
      heartbeat.step(near.size());
      for (std::uint32_t& other : near) other = lone[other];
      match_along_line(lone[i], near);
    }
  }

  void match_along_line(std::uint32_t own, std::span<const std::uint32_t> near) {
    const Wing& wing = wings_[own];
    const Vec3 start = places_[wing.from];
    const Vec3 along = normalized(places_[wing.to] - start);
    const auto stop_at = [&](std::uint32_t place) { return Stop{dot(places_[place] - start, along), place}; };
    const Stop end = stop_at(wing.to);
    stops_ = {stop_at(wing.from), end};
    spans_.clear();
    for (const std::uint32_t other : near) {
      const Stop a = stop_at(wings_[other].from);
      const Stop b = stop_at(wings_[other].to);
      const Span span{std::max(0.0, std::min(a, b).first), std::min(end, std::max(a, b)).first, other};
      const auto is_on_line = [&](double distance) {
        const Vec3 place =
            places_[a.second] + (places_[b.second] - places_[a.second]) * ((distance - a.first) / (b.first - a.first));
        return length(place - start - along * distance) <= kEdgeSlack;
      };
      if (other == own || span.end - span.begin <= kEdgeSlack || !is_on_line(span.begin) || !is_on_line(span.end))
        continue;
      spans_.push_back(span);
      for (const Stop& stop : {a, b}) {
        if (stop.first > kEdgeSlack && stop.first < end.first - kEdgeSlack) stops_.push_back(stop);
      }
    }
    std::ranges::sort(stops_);
    for (std::size_t i = 1; i < stops_.size(); ++i) {
      if (stops_[i].first - stops_[i - 1].first <= kEdgeSlack) continue;
      const double middle = (stops_[i - 1].first + stops_[i].first) / 2;
      meeting_ = {own};
      for (const Span& span : spans_) {
        if (span.begin < middle && middle < span.end) meeting_.push_back(span.wing);
      }
      if (std::ranges::min(meeting_) == own) consider(stops_[i - 1].second, stops_[i].second, meeting_);
    }
  }

  /// Trails start where an odd number of edges meet, since they must end there too.
  [[nodiscard]] std::vector<OutlinedEdge> chained() const {
    const auto place_of = [&](std::size_t end) { return end % 2 == 0 ? found_[end / 2].from : found_[end / 2].to; };
    const ItemLists ends_at(2 * found_.size(), places_.size(), place_of);
    std::vector<std::uint32_t> passed(places_.size());
    std::vector<bool> is_drawn(found_.size());
    std::vector<OutlinedEdge> edges;
    const auto follow = [&](std::uint32_t place) {
      while (passed[place] < ends_at[place].size()) {
        const std::uint32_t end = ends_at[place][passed[place]++];
        if (is_drawn[end / 2]) continue;
        is_drawn[end / 2] = true;
        edges.push_back({places_[place], places_[place_of(end ^ 1U)], found_[end / 2].triangle});
        place = place_of(end ^ 1U);
      }
    };
    for (std::uint32_t place = 0; place < places_.size(); ++place) {
      if (ends_at[place].size() % 2 == 1) follow(place);
    }
    for (std::uint32_t place = 0; place < places_.size(); ++place) {
      while (passed[place] < ends_at[place].size()) follow(place);
    }
    return edges;
  }

  /// A distance along an edge, and the place that is there.
  using Stop = std::pair<double, std::uint32_t>;
  struct Span {
    double begin;
    double end;
    std::uint32_t wing;
  };

  const MeshPolygons& triangles_;
  const Viewport& viewport_;
  Edges which_;
  double flattest_;
  std::vector<Vec3> places_;
  std::vector<Wing> wings_;
  std::vector<Wing> found_;
  std::vector<Stop> stops_;
  std::vector<Span> spans_;
  std::vector<std::uint32_t> meeting_;
};

}  // namespace

std::vector<OutlinedEdge> outlined_edges(const MeshPolygons& triangles, const Viewport& viewport, Edges which,
                                         const FigureOptions& options, Progress& progress) {
  if (which == Edges::kNoEdges || triangles.size() == 0) return {};
  return EdgeFinder(triangles, viewport, which, options).find(Heartbeat(progress));
}

}  // namespace partita::draw
