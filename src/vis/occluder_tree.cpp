#include "vis/occluder_tree.h"

#include "cells/plane_chooser.h"
#include "tree/builder.h"
#include "vis/hulls.h"

namespace partita {
namespace {

GridPlane plane_on(const Grid& grid, const Plane& plane) {
  const Plane in_steps{plane.normal, plane.distance(grid.origin()) / grid.step()};
  const int axis = dominant_axis(plane.normal);
  if (std::abs(plane.normal[axis]) != 1 || plane.normal[(axis + 1) % 3] != 0 || plane.normal[(axis + 2) % 3] != 0)
    return GridPlane::nearest_to(in_steps);
  const GridPlane rising =
      GridPlane::across_axis(axis, static_cast<std::int32_t>(round_to_integer(-in_steps.offset * plane.normal[axis])));
  return plane.normal[axis] > 0 ? rising : rising.flipped();
}

/// Null if snapping leaves no area. The hull is taken again, because snapping can also make a dent.
const Polygon* snapped_patch(const FlatPatch& patch, std::uint32_t number, const GridPlane& support, const Grid& grid,
                             Arena& arena) {
  const auto [depth, right, up] = FlatAxes(support.exact.normal);
  std::vector<Vec2> flat;
  for (const Vec3 corner : patch.corners) {
    const Vec3 snapped = grid.snap(corner).as<double>();
    flat.push_back({snapped[right], snapped[up]});
  }
  std::vector<Vec2> hull;
  find_convex_hull(flat, hull);
  std::vector<GridPoint> points;
  for (const Vec2 corner : hull) {
    Vec3 point;
    point[right] = corner.x;
    point[up] = corner.y;
    point[depth] = -support.unit.distance(point) / support.unit.normal[depth];
    points.push_back(round_to_integers(point));
  }
  return points.size() < 3 ? nullptr : Polygon::from_points(arena, support, number, points);
}

/// A wall that shuts off much of a cell splits it. With none, a long list is halved across an axis, which keeps the
/// planes of small faces from running far.
class OccluderRules {
 public:
  using Shape = Polygon;
  using Cell = std::uint32_t;  ///< Unused.

  explicit OccluderRules(double slack) : chooser_(slack), slack_(slack) {}

  Splitter decide(PolygonList parts, Cell /*cell*/, std::uint32_t /*depth*/, Arena& arena, std::span<Side> sides) {
    if (parts.empty()) return {};
    const Splitter splitter{.plane = choose(parts, arena)};
    for (std::size_t i = 0; i < parts.size(); ++i) sides[i] = parts[i]->side_of(*splitter.plane, slack_);
    return splitter;
  }

  static Placement place(PolygonPart /*part*/, const Splitter& /*splitter*/, bool /*is_splitter*/) {
    return {Placement::Route::kSameList};
  }
  static BothSides<Cell> divide(Cell cell, const Splitter& /*splitter*/, Arena& /*arena*/) { return {cell, cell}; }
  static Halves cut(const Polygon& polygon, const Splitter& splitter, Arena& arena) {
    return polygon.cut(*splitter.plane, arena);
  }

 private:
  const GridPlane* choose(PolygonList parts, Arena& arena) {
    constexpr std::size_t kShortList = 32;
    constexpr std::size_t kWallsTried = 6;
    GridBox box;
    by_area_.clear();
    for (const PolygonPart part : parts) {
      box.add(part->bounds());
      by_area_.emplace_back(-part->area(), by_area_.size());
    }
    const Vec3 size = box.size().as<double>();
    const std::size_t tried = std::min(parts.size(), kWallsTried);
    std::ranges::partial_sort(by_area_, by_area_.begin() + static_cast<std::ptrdiff_t>(tried));

    const GridPlane* wall = nullptr;
    double best_share = 0.25;
    for (std::size_t i = 0; i < tried; ++i) {
      const GridPlane& plane = parts[by_area_[i].second]->support();
      double area = 0;
      for (const auto& [less_area, index] : by_area_)
        area -= parts[index]->side_of(plane, slack_) == Side::kOn ? less_area : 0;
      const double share =
          area / (1 + dot(absolute(plane.unit.normal), {size.y * size.z, size.z * size.x, size.x * size.y}));
      if (share <= best_share) continue;
      best_share = share;
      wall = &plane;
    }
    if (wall != nullptr) return wall;
    const int axis = dominant_axis(size);
    if (parts.size() <= kShortList || size[axis] < 1024 * slack_) return chooser_.choose(parts).plane;
    // Off the middle, where an eye or a floor is likely to be.
    return arena.keep(GridPlane::across_axis(axis, box.min[axis] + static_cast<std::int32_t>(0.4871 * size[axis])));
  }

  PlaneChooser chooser_;
  double slack_;
  std::vector<std::pair<double, std::size_t>> by_area_;
};

/// Cells can grow with the cube of the patches, so the search for how many fit comes from below.
ExactTree<Polygon> largest_tree(PolygonList parts, double slack, std::size_t most_leaves) {
  const Context silent;
  const auto build = [&](std::size_t count) {
    Progress progress(silent, "");
    return TreeBuilder<OccluderRules>([slack] { return OccluderRules(slack); }, {.max_cuts = kNone}, progress)
        .build(parts.first(count), 0);
  };
  ExactTree<Polygon> best = build(0);
  for (std::size_t fits = 0, fails = kNone; fits < parts.size() && fails - fits > 1 + fits / 4;) {
    const std::size_t count = fails == kNone ? std::min(2 * fits + 16, parts.size()) : (fits + fails) / 2;
    ExactTree<Polygon> tree = build(count);
    (tree.nodes.size() < most_leaves ? fits : fails) = count;
    if (fits == count) best = std::move(tree);
  }
  return best;
}

std::span<const Polygon* const> polygons_in(const ExactTree<Polygon>& tree, const Node& node) {
  return {tree.parts.data() + node.first_fragment, node.fragment_count()};
}

/// The nodes with the most area at and below them are those above the tiles.
std::vector<std::uint32_t> tiles_of_leaves(const ExactTree<Polygon>& tree, std::size_t most_tiles) {
  const std::size_t count = tree.nodes.size();
  std::vector<std::pair<double, std::size_t>> order(count);
  for (std::size_t i = count; i-- > 0;) {
    order[i].second = i;
    for (const Polygon* polygon : polygons_in(tree, tree.nodes[i])) order[i].first -= polygon->area();
    for (const Slot child : {tree.nodes[i].front, tree.nodes[i].back})
      order[i].first += is_leaf(child) ? 0 : order[static_cast<std::size_t>(child)].first;
  }
  std::ranges::sort(order);
  std::vector<bool> is_above(count);
  for (std::size_t i = 0; i < std::min(count, most_tiles - 1); ++i) is_above[order[i].second] = true;

  std::vector<std::uint32_t> of_node(count);
  std::vector<std::uint32_t> of_leaf(count + 1);
  std::uint32_t tiles = 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (const Slot child : {tree.nodes[i].front, tree.nodes[i].back}) {
      (is_leaf(child) ? of_leaf[leaf_of(child)] : of_node[static_cast<std::size_t>(child)]) =
          is_above[i] ? ++tiles : of_node[i];
    }
  }
  return of_leaf;
}

}  // namespace

OccluderTree occluder_tree(std::span<const FlatPatch> patches, const Box& bounds, double flatness, TreeBudget budget) {
  if (patches.empty()) return {};
  const Grid grid(bounds);
  Arena arena;
  std::vector<PolygonPart> parts;
  for (std::uint32_t i = 0; i < patches.size(); ++i) {
    const GridPlane* support = arena.keep(plane_on(grid, patches[i].plane));
    if (const Polygon* polygon = snapped_patch(patches[i], i, *support, grid, arena)) parts.emplace_back(polygon);
  }
  const ExactTree<Polygon> tree = largest_tree(parts, std::max(1.0, flatness / grid.step()), budget.leaves);

  OccluderTree result{{}, tiles_of_leaves(tree, budget.tiles)};
  for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
    const GridPlane* own = tree.planes[i].plane;
    Plane plane = Plane::through(grid.to_world(own->unit.normal * -own->unit.offset), own->unit.normal);
    // The plane of a patch as it was before snapping keeps an eye on a floor above that floor.
    for (const Polygon* polygon : polygons_in(tree, tree.nodes[i])) {
      if (&polygon->support() == own) plane = patches[polygon->face()].plane;
    }
    result.nodes.push_back({plane, tree.nodes[i].front, tree.nodes[i].back});
  }
  return result;
}

}  // namespace partita
