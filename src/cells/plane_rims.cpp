// With all fragments wound one way, edges that run against each other cancel. The number of fragments over a point can
// change only across what is left, so they may overlap and meet in T-junctions.
#include "cells/plane_rims.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/distinct.h"
#include "base/parallel.h"
#include "geom/corners.h"

namespace partita {
namespace {

struct PlaneEdge {
  Vec3 from;
  Vec3 to;
  std::uint32_t plane;
};

Corners corners_of_fragment(const TreeView& tree, const Fragment& fragment) {
  Corners corners(fragment.vertex_count);
  std::ranges::transform(tree.vertices_of(fragment), corners.begin(), &Vec3f::as<double>);
  if (dot(normal_by_area(corners), tree.planes[fragment.plane / 2].normal) < 0) std::ranges::reverse(corners);
  return corners;
}

/// Cancels those with the same ends. The spokes of a fan are so, and would each be compared with all the others.
std::vector<PlaneEdge> without_twin_edges(std::span<const PlaneEdge> edges) {
  const auto runs_up = [](const PlaneEdge& edge) {
    return std::tie(edge.from.x, edge.from.y, edge.from.z) < std::tie(edge.to.x, edge.to.y, edge.to.z);
  };
  struct Key {
    Vec3f low, high;
    std::uint32_t plane;
  };
  const auto keys = find_distinct(edges.size(), [&](std::size_t i) {
    const Key key{edges[i].from.as<float>(), edges[i].to.as<float>(), edges[i].plane};
    return runs_up(edges[i]) ? key : Key{key.high, key.low, key.plane};
  });
  std::vector<int> sums(keys.values.size());
  for (std::size_t i = 0; i < edges.size(); ++i) sums[keys.ids[i]] += runs_up(edges[i]) ? 1 : -1;
  std::vector<PlaneEdge> left;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const int sign = runs_up(edges[i]) ? 1 : -1;
    if (sums[keys.ids[i]] * sign <= 0) continue;
    sums[keys.ids[i]] -= sign;
    left.push_back(edges[i]);
  }
  return left;
}

std::vector<PlaneEdge> edges_in_axial_planes(const TreeView& tree) {
  std::vector<PlaneEdge> edges;
  for (const Fragment& fragment : tree.fragments) {
    const Plane& plane = tree.planes[fragment.plane / 2];
    if (!is_axial(plane) || tree.is_passable(fragment)) continue;
    const Corners corners = corners_of_fragment(tree, fragment);
    for (Vec3 from = corners.back(); const Vec3 to : corners) {
      if (from != to) edges.push_back({from, to, fragment.plane / 2});
      from = to;
    }
  }
  return edges;
}

/// A place along an edge where another starts or stops running with it, or against it.
struct Joining {
  double along;
  int change;
};

/// Adds nothing unless the other is within `tolerance` of the edge all the way that they are side by side.
void add_joinings(const PlaneEdge& edge, Vec3 way, double size, const PlaneEdge& other, double tolerance,
                  std::vector<Joining>& joinings) {
  const double start = dot(other.from - edge.from, way);
  const double end = dot(other.to - edge.from, way);
  const std::array along = {std::clamp(start, 0.0, size), std::clamp(end, 0.0, size)};
  if (along[0] == along[1]) return;
  for (const double at : along) {
    const Vec3 gap = other.from + (other.to - other.from) * ((at - start) / (end - start)) - (edge.from + way * at);
    if (dot(gap, gap) > tolerance * tolerance) return;
  }
  joinings.insert(joinings.end(), {{along[0], 1}, {along[1], -1}});
}

}  // namespace

PlaneRims::PlaneRims(const TreeView& tree, double margin) : tree_(tree), margin_(margin) {
  constexpr std::size_t kEdgesAtOnce = 4096;
  const std::vector<PlaneEdge> edges = without_twin_edges(edges_in_axial_planes(tree));
  std::vector<GridBox> boxes;
  boxes.reserve(edges.size());
  for (const PlaneEdge& edge : edges) boxes.push_back(in_margins(box_of_corners(std::array{edge.from, edge.to})));
  const BoxIndex edge_index(boxes);
  std::vector<std::vector<Piece>> blocks(block_count(edges.size(), kEdgesAtOnce));
  parallel_blocks(edges.size(), kEdgesAtOnce, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> near;
    std::vector<Joining> joinings;
    for (std::size_t own = begin; own < end; ++own) {
      const PlaneEdge& edge = edges[own];
      const double size = length(edge.to - edge.from);
      const Vec3 way = (edge.to - edge.from) * (1 / size);
      edge_index.find(boxes[own], near);
      joinings = {{0, 1}, {size, -1}};
      for (const std::uint32_t other : near) {
        if (other != own && edges[other].plane == edge.plane)
          add_joinings(edge, way, size, edges[other], tree.info.tolerance, joinings);
      }
      std::ranges::sort(joinings, {}, &Joining::along);
      int count = 0;
      for (std::size_t i = 0; i + 1 < joinings.size(); ++i) {
        count += joinings[i].change;
        if (count == 0 || joinings[i + 1].along - joinings[i].along <= tree.info.tolerance) continue;
        const std::array ends = {edge.from + way * joinings[i].along, edge.from + way * joinings[i + 1].along};
        blocks[begin / kEdgesAtOnce].push_back({box_of_corners(ends), edge.plane});
      }
    }
  });
  pieces_ = joined(std::move(blocks));
  boxes.clear();
  for (const Piece& piece : pieces_) boxes.push_back(in_margins(piece.box));
  index_ = BoxIndex(boxes);
}

GridBox PlaneRims::in_margins(const Box& box) const {
  const auto whole = [&](Vec3 at) {
    for (int axis = 0; axis < 3; ++axis) at[axis] = std::clamp<double>(at[axis] / margin_, -kGridLimit, kGridLimit);
    return round_to_integers(at);
  };
  return GridBox{whole(box.min), whole(box.max)}.grown(1);
}

std::optional<Box> PlaneRims::rectangle_round(std::uint32_t fragment, Vec3 point, double reach) const {
  const std::uint32_t plane_index = tree_.fragments[fragment].plane / 2;
  const Plane& plane = tree_.planes[plane_index];
  if (!is_axial(plane)) return {};
  // The sides of a sliver cancel each other, and leave no rim round it.
  const auto is_near = [&](const Plane& side) { return side.distance(point) <= margin_; };
  if (std::ranges::any_of(sides_round(corners_of_fragment(tree_, tree_.fragments[fragment]), plane.normal, 0), is_near))
    return {};
  const int flat = dominant_axis(plane.normal);
  point[flat] = -plane.offset * plane.normal[flat];
  // It grows by stages, so that one which is soon hemmed in meets few rims.
  Box rectangle{point, point};
  Box window = rectangle;
  for (const double share : {1.0 / 16, 1.0 / 4, 1.0}) {
    const Box last = std::exchange(window, Box{point, point}.grown(reach * share));
    for (const int way : {(flat + 1) % 3, (flat + 2) % 3}) {
      if (rectangle.min[way] == last.min[way]) rectangle.min[way] = window.min[way];
      if (rectangle.max[way] == last.max[way]) rectangle.max[way] = window.max[way];
    }
    if (!shrink_within_rims(plane_index, point, rectangle)) return {};
  }
  return rectangle;
}

bool PlaneRims::shrink_within_rims(std::uint32_t plane_index, Vec3 point, Box& rectangle) const {
  const int flat = dominant_axis(tree_.planes[plane_index].normal);
  const std::array ways = {(flat + 1) % 3, (flat + 2) % 3};
  std::vector<std::uint32_t> near;
  index_.find(in_margins(rectangle), near);

  const auto gap_along = [&](const Box& piece, int way) {
    return std::max(piece.min[way] - point[way], point[way] - piece.max[way]);
  };
  const auto gap_to = [&](std::uint32_t piece) {
    return std::max(gap_along(pieces_[piece].box, ways[0]), gap_along(pieces_[piece].box, ways[1]));
  };
  const auto is_clear_of = [&](std::uint32_t piece) {
    const Box& box = pieces_[piece].box;
    return pieces_[piece].plane != plane_index || std::ranges::any_of(ways, [&](int way) {
             return box.min[way] >= rectangle.max[way] || box.max[way] <= rectangle.min[way];
           });
  };
  // The nearest piece that is still within it moves one side in.
  for (std::erase_if(near, is_clear_of); !near.empty(); std::erase_if(near, is_clear_of)) {
    const Box& piece = pieces_[std::ranges::min(near, {}, gap_to)].box;
    const int way = ways[gap_along(piece, ways[0]) < gap_along(piece, ways[1]) ? 1 : 0];
    if (gap_along(piece, way) <= margin_) return false;
    const bool is_ahead = piece.min[way] > point[way];
    (is_ahead ? rectangle.max : rectangle.min)[way] = (is_ahead ? piece.min : piece.max)[way];
  }
  return true;
}

}  // namespace partita
