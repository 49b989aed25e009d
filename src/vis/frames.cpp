#include "vis/frames.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "base/parallel.h"
#include "geom/corners.h"
#include "vis/hulls.h"

namespace partita {
namespace {

constexpr std::size_t kDirections = 8;

Vec2 unit_of(Vec2 vector) { return vector * (1 / length(vector)); }

/// Keeps its scratch memory between frames.
class FrameMaker {
 public:
  /// `points` are on one plane, in any order. The frame has no corners if it is too thin to matter.
  Frame make(std::span<const Vec3> points, Vec3 normal) {
    Frame frame;
    const Vec3 center =
        std::accumulate(points.begin(), points.end(), Vec3{}) * (1.0 / static_cast<double>(points.size()));
    const Vec3 right = perpendicular_to(normal);
    const Vec3 up = cross(normal, right);
    frame.center = center.as<float>();
    frame.right = right.as<float>();
    frame.up = up.as<float>();
    frame.normal = normal.as<float>();

    flat_.clear();
    for (const Vec3 point : points)
      flat_.push_back({dot(point - frame.center.as<double>(), right), dot(point - frame.center.as<double>(), up)});
    if (!find_hull(frame.area)) return frame;
    choose_directions();
    set_outline(frame);
    return frame;
  }

 private:
  /// Returns whether the hull is wide enough to matter.
  bool find_hull(float& area) {
    find_convex_hull(flat_, hull_);
    edges_.clear();
    double twice_area = 0;
    for (std::size_t i = 0; i < hull_.size(); ++i) {
      edges_.push_back(hull_[(i + 1) % hull_.size()] - hull_[i]);
      twice_area += cross(hull_[i] - hull_[0], edges_.back());
    }
    std::ranges::sort(edges_, std::greater(), [](Vec2 edge) { return std::tuple(dot(edge, edge), edge.x, edge.y); });
    area = static_cast<float>(twice_area / 2);
    return hull_.size() >= 3 && twice_area > length(edges_[0]) * FrameGraph::kGraze / 8;
  }

  /// From 0 for no turn to 4 for a whole one.
  static double turn_between(Vec2 from, Vec2 to) {
    return cross(from, to) >= 0 ? 1 - dot(from, to) : 3 + dot(from, to);
  }

  /// The normals of the longest edges, and then the middles of the widest gaps. Corners are found where neighbouring
  /// directions meet, so those must be neither nearly equal nor nearly opposite.
  void choose_directions() {
    // If there are too many to take all, they must be spread round the outline.
    const double least_turn = edges_.size() > kDirections ? 0.1 : 0.001;
    constexpr double kMostTurn = 1.7;
    for (std::size_t most = kDirections;; --most) {
      directions_.clear();
      for (const Vec2 edge : edges_) {
        const Vec2 out = unit_of({edge.y, -edge.x});
        const auto is_near = [&](Vec2 other) { return dot(out, other) > 1 - least_turn; };
        if (directions_.size() < most && std::ranges::none_of(directions_, is_near)) directions_.push_back(out);
      }
      std::ranges::sort(directions_, {}, [](Vec2 direction) { return turn_between({1, 0}, direction); });
      for (;;) {
        const auto after = [&](std::size_t i) { return directions_[i + 1 == directions_.size() ? 0 : i + 1]; };
        std::size_t widest = 0;
        double turn = 0;
        for (std::size_t i = 0; i < directions_.size(); ++i) {
          if (turn_between(directions_[i], after(i)) <= turn) continue;
          widest = i;
          turn = turn_between(directions_[i], after(i));
        }
        if (directions_.size() == kDirections && turn <= kMostTurn) return;
        if (directions_.size() == kDirections) break;
        const Vec2 chord = after(widest) - directions_[widest];
        directions_.insert(directions_.begin() + static_cast<std::ptrdiff_t>(widest) + 1, unit_of({chord.y, -chord.x}));
      }
    }
  }

  void set_outline(Frame& frame) {
    std::array<double, kDirections> reach{};
    for (std::size_t k = 0; k < kDirections; ++k) {
      reach[k] = -Box::kFar;
      for (const Vec2 corner : hull_) reach[k] = std::max(reach[k], dot(corner, directions_[k]));
    }
    const bool has_too_many_corners = hull_.size() > kDirections;
    frame.corner_count = static_cast<std::uint32_t>(std::min(hull_.size(), kDirections));
    for (std::size_t k = 0; k < kDirections; ++k) {
      const Vec2 a = directions_[k];
      const Vec2 b = directions_[(k + 1) % kDirections];
      const double cosecant = 1 / cross(a, b);
      const Vec2 corner = has_too_many_corners
                              ? (Vec2{b.y, -b.x} * reach[k] + Vec2{-a.y, a.x} * reach[(k + 1) % kDirections]) * cosecant
                              : hull_[std::min(k, hull_.size() - 1)];
      frame.x[k] = static_cast<float>(corner.x);
      frame.y[k] = static_cast<float>(corner.y);
      frame.direction_x[k] = static_cast<float>(a.x);
      frame.direction_y[k] = static_cast<float>(a.y);
      frame.whole[k] = static_cast<float>(reach[k]);
      frame.cosecant[k] = static_cast<float>(cosecant);
    }
  }

  std::vector<Vec2> flat_;
  std::vector<Vec2> hull_;
  std::vector<Vec2> edges_;
  std::vector<Vec2> directions_;
};

/// The portals on one plane between two clusters, which become one frame.
struct FlatPortal {
  std::uint32_t back;
  std::uint32_t front;
  Vec3 normal;
  std::vector<Vec3> points;
};

std::vector<FlatPortal> merge_portals(const PortalGraph& graph, std::span<const std::uint32_t> cluster_of_cell,
                                      bool keep_apart) {
  const Box box = box_of_corners(graph.corners);
  const double extent = box.size()[dominant_axis(box.size())];
  const double scale = extent > 0 ? std::ldexp(1.0, -std::ilogb(extent) - 1) : 1;

  std::vector<FlatPortal> all;
  all.reserve(graph.portals.size());
  for (const PortalGraph::Portal& portal : graph.portals) {
    FlatPortal flat{cluster_of_cell[portal.back], cluster_of_cell[portal.front], {}, {}};
    flat.points.reserve(std::max(portal.corner_count, 4U));
    for (const Vec3 corner : graph.corners_of(portal)) flat.points.push_back((corner - box.center()) * scale);
    flat.normal = normalized(normal_by_area(flat.points));
    if (flat.back == flat.front || flat.normal == Vec3{}) continue;
    // Between upright walls of one height, sight is as it is in their plan.
    for (std::size_t i = 0; portal.corner_count == 2 && i < 2; ++i)
      flat.points.push_back(flat.points[i] + Vec3{0, 0, 0.25});
    if (flat.back > flat.front) {
      std::swap(flat.back, flat.front);
      flat.normal = -flat.normal;
    }
    all.push_back(std::move(flat));
  }
  std::ranges::stable_sort(all, {}, [](const FlatPortal& flat) { return std::pair(flat.back, flat.front); });
  if (keep_apart) return all;

  std::vector<FlatPortal> merged;
  merged.reserve(all.size());
  for (FlatPortal& flat : all) {
    const auto is_elsewhere = [&](const FlatPortal& other) {
      return other.back != flat.back || other.front != flat.front;
    };
    const auto holds = [&](const FlatPortal& other) {
      const auto is_on_plane = [&](Vec3 point) {
        return std::abs(dot(point - other.points[0], other.normal)) < FrameGraph::kGraze / 4;
      };
      return dot(other.normal, flat.normal) > 0.99 && std::ranges::all_of(flat.points, is_on_plane);
    };
    const auto end = std::find_if(merged.rbegin(), merged.rend(), is_elsewhere);
    if (const auto other = std::find_if(merged.rbegin(), end, holds); other != end) {
      other->points.insert(other->points.end(), flat.points.begin(), flat.points.end());
    } else {
      merged.push_back(std::move(flat));
    }
  }
  return merged;
}

}  // namespace

FrameGraph::FrameGraph(const PortalGraph& graph, std::span<const std::uint32_t> cluster_of_cell,
                       std::uint32_t cluster_count)
    : starts_(cluster_count + 1), cells_are_convex_(cluster_count == graph.cell_count && !graph.is_from_occluders) {
  const std::vector<FlatPortal> flats =
      merge_portals(graph, cluster_of_cell, graph.is_from_occluders && cluster_count == graph.cell_count);
  frames_.resize(flats.size());
  parallel_blocks(flats.size(), 4096, [&](std::size_t begin, std::size_t end) {
    FrameMaker maker;
    for (std::size_t i = begin; i < end; ++i) frames_[i] = maker.make(flats[i].points, flats[i].normal);
  });
  for (std::size_t i = 0; i < flats.size(); ++i) {
    if (frames_[i].corner_count > 0) into_.insert(into_.end(), {flats[i].front, flats[i].back});
  }
  std::erase_if(frames_, [](const Frame& frame) { return frame.corner_count == 0; });

  // Long flows start outdoors. What they leave undone, the short ones that look back from indoors make up for.
  if (graph.is_from_occluders) most_steps_ = 2000;

  for (const std::uint32_t cell : into_) ++starts_[cell];
  most_exits_ = *std::ranges::max_element(starts_);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  exits_.resize(into_.size());
  for (Passage passage = passage_count(); passage-- > 0;) exits_[--starts_[out_of(passage)]] = {passage, into(passage)};
}

}  // namespace partita
