#include "pipelines/bake/convex_parts.h"

#include <cmath>
#include <limits>

#include "tree/exact_solid.h"

namespace partita::baking {
namespace {

/// In grid steps: more than rounding moves a corner.
constexpr double kWrapSlack = 2;

constexpr std::array<Vec3, 10> kDiagonals = {{{1, 1, 0},
                                              {1, -1, 0},
                                              {1, 0, 1},
                                              {1, 0, -1},
                                              {0, 1, 1},
                                              {0, 1, -1},
                                              {1, 1, 1},
                                              {1, 1, -1},
                                              {1, -1, 1},
                                              {1, -1, -1}}};

struct Region {
  std::uint32_t shell;
  Slot slot;
  /// Where the subtree's polygons end.
  std::size_t end;
  Polytope cell;
  Polytope wrap{};
  double error = 0;
};

std::vector<GridPlane> sides_of_solid(const Polytope& solid) {
  std::vector<GridPlane> planes;
  for (std::size_t i = 0; i < solid.faces.size(); ++i) {
    if (solid.faces[i] != nullptr) planes.push_back(solid.planes[i]);
  }
  return planes;
}

class Wrapper {
 public:
  Wrapper(std::span<const Shell* const> shells, Arena& arena) : shells_(shells), maker_(arena, kWrapSlack) {}

  void add_shell(std::uint32_t number, std::vector<Region>& regions) {
    const Shell& shell = *shells_[number];
    const std::int32_t wall = shell.box.size()[dominant_axis(shell.box.size())] / kWallsAcrossRoom;
    GridBox box = shell.box.grown(shell.kind == Shell::Kind::kRoom ? wall : 0);
    for (int axis = 0; axis < 3; ++axis) {
      box.min[axis] = std::max(box.min[axis], 1 - kGridLimit);
      box.max[axis] = std::min(box.max[axis], kGridLimit - 1);
    }
    add({number, shell.tree.root(), shell.tree.parts.size(), maker_.from_box(box)}, regions);
  }

  void add_children(const Region& region, std::vector<Region>& regions) {
    const ExactTree<Polygon>& tree = shells_[region.shell]->tree;
    const Node& node = tree.nodes[static_cast<std::size_t>(region.slot)];
    const GridPlane& plane = *tree.planes[static_cast<std::size_t>(region.slot)].plane;
    std::vector<GridPlane> planes = sides_of_solid(region.cell);
    planes.push_back(plane.flipped());
    const std::size_t middle =
        is_leaf(node.back) ? region.end : tree.nodes[static_cast<std::size_t>(node.back)].first_fragment;
    add({region.shell, node.front, middle, maker_.from_planes(planes, 0)}, regions);
    planes.back() = plane;
    add({region.shell, node.back, region.end, maker_.from_planes(planes, 0)}, regions);
  }

 private:
  using Polygons = std::span<const Polygon* const>;

  void add(Region region, std::vector<Region>& regions) {
    const Shell& shell = *shells_[region.shell];
    if (region.cell.box.empty()) return;
    if (is_leaf(region.slot)) {
      if (shell.tree.leaves[leaf_of(region.slot)].solid()) region.wrap = region.cell;
    } else {
      const std::size_t first = shell.tree.nodes[static_cast<std::size_t>(region.slot)].first_fragment;
      const Polygons polygons(shell.tree.parts.data() + first, region.end - first);
      gather_points(region, polygons);
      region.wrap = wrapped(region.cell, polygons);
      region.error = error_of(region.wrap, polygons, shell);
    }
    if (!region.wrap.box.empty()) regions.push_back(region);
  }

  /// The solid in a cell has no corners but the surface's and the cell's.
  void gather_points(const Region& region, Polygons polygons) {
    points_.clear();
    Vec3 middle;
    for (const Polygon* side : region.cell.faces) {
      for (std::size_t i = 0; side != nullptr && i < side->size(); ++i) points_.push_back(side->position(i));
    }
    for (const Vec3 point : points_) middle = middle + point * (1 / static_cast<double>(points_.size()));
    std::erase_if(points_, [&](Vec3 point) {
      return !shells_[region.shell]->holds(point + normalized(middle - point) * kWrapSlack, region.slot);
    });
    for (const Polygon* polygon : polygons) {
      for (std::size_t i = 0; i < polygon->size(); ++i) points_.push_back(polygon->position(i));
    }
  }

  /// Adds the planes of large faces that have all points behind them.
  void add_supports(Polygons polygons, std::vector<GridPlane>& planes) const {
    constexpr std::size_t kMostSought = 1024;
    constexpr std::size_t kMostSides = 96;
    if (polygons.size() > kMostSought) return;
    std::vector<std::pair<double, std::size_t>> by_size;
    for (std::size_t i = 0; i < polygons.size(); ++i) by_size.emplace_back(-polygons[i]->area(), i);
    std::ranges::sort(by_size);
    for (std::size_t i = 0; i < by_size.size() && planes.size() < kMostSides; ++i) {
      const Polygon& polygon = *polygons[by_size[i].second];
      const auto is_behind = [&](Vec3 point) { return polygon.support().unit.distance(point) <= kWrapSlack; };
      const auto is_same = [&](const GridPlane& plane) { return plane.unit == polygon.support().unit; };
      if (std::ranges::none_of(planes, is_same) && std::ranges::all_of(points_, is_behind))
        planes.push_back(polygon.support());
    }
  }

  Polytope wrapped(const Polytope& cell, Polygons polygons) {
    if (points_.empty()) return {};
    Box box;
    std::array<double, kDiagonals.size()> low{};
    std::array<double, kDiagonals.size()> high{};
    low.fill(Box::kFar);
    high.fill(-Box::kFar);
    for (const Vec3 point : points_) {
      box.add(point);
      for (std::size_t i = 0; i < kDiagonals.size(); ++i) {
        low[i] = std::min(low[i], dot(kDiagonals[i], point));
        high[i] = std::max(high[i], dot(kDiagonals[i], point));
      }
    }
    std::vector<GridPlane> planes = sides_of_solid(cell);
    add_supports(polygons, planes);
    for (int axis = 0; axis < 3; ++axis) {
      planes.push_back(GridPlane::across_axis(axis, static_cast<std::int32_t>(std::ceil(box.max[axis]))));
      planes.push_back(GridPlane::across_axis(axis, static_cast<std::int32_t>(std::floor(box.min[axis]))).flipped());
    }
    for (std::size_t i = 0; i < kDiagonals.size(); ++i) {
      // They stand back a little, or they would shave the edges of a wrap that is exact without them.
      const double size = length(kDiagonals[i]);
      planes.push_back(GridPlane::nearest_to({kDiagonals[i] * (1 / size), -high[i] / size - 2 * kWrapSlack}));
      planes.push_back(GridPlane::nearest_to({kDiagonals[i] * (-1 / size), low[i] / size - 2 * kWrapSlack}));
    }
    return maker_.from_planes(planes, 0);
  }

  /// The longest way out of the wrap, straight off a face that is not buried.
  static double error_of(const Polytope& wrap, Polygons polygons, const Shell& shell) {
    constexpr std::size_t kMostSampled = 512;
    double error = 0;
    if (wrap.box.empty()) return error;
    for (std::size_t i = 0; i < polygons.size(); i += 1 + polygons.size() / kMostSampled) {
      const Vec3 center = polygons[i]->center();
      const Vec3 normal = polygons[i]->support().unit.normal;
      const double way_out = wrap.span_along(center, normal).second;
      if (way_out > error && !shell.holds(center + normal * kWrapSlack, shell.tree.root())) error = way_out;
    }
    return error;
  }

  std::span<const Shell* const> shells_;
  PolytopeMaker maker_;
  std::vector<Vec3> points_;
};

bool is_still_room(const Shell& shell) { return shell.kind == Shell::Kind::kRoom && shell.door == kNone; }

/// Apart, the walls of one would fill the next.
Shell all_rooms_as_one(std::span<const Shell> shells, const Grid& grid) {
  Shell all{.kind = Shell::Kind::kRoom};
  for (const Shell& shell : shells) {
    if (!is_still_room(shell)) continue;
    all.parts.insert(all.parts.end(), shell.parts.begin(), shell.parts.end());
    all.box.add(shell.box);
  }
  all.tree = build_exact_solid(all.parts, grid, true, {});
  return all;
}

void refine(std::vector<Region>& regions, Wrapper& wrapper, std::size_t most, double tolerance) {
  const auto urgency = [](const Region& region) { return std::tuple(region.error, region.shell, region.slot); };
  std::ranges::make_heap(regions, {}, urgency);
  while (!regions.empty() && regions.size() < most && regions[0].error > tolerance) {
    std::ranges::pop_heap(regions, {}, urgency);
    const Region worst = regions.back();
    regions.pop_back();
    const auto kept = static_cast<std::ptrdiff_t>(regions.size());
    wrapper.add_children(worst, regions);
    for (auto end = regions.begin() + kept; end != regions.end();)
      std::ranges::push_heap(regions.begin(), ++end, {}, urgency);
  }
}

}  // namespace

ConvexParts convex_parts(std::span<const Shell> shells, const Grid& grid, const ConvexLimits& limits) {
  ConvexParts parts{std::vector<std::vector<Polytope>>(shells.size()), 0, {}};
  const bool joins_rooms = std::ranges::count_if(shells, is_still_room) > 1;
  const Shell all_rooms = joins_rooms ? all_rooms_as_one(shells, grid) : Shell{};
  const auto first_room = std::ranges::find_if(shells, is_still_room);
  std::vector<const Shell*> wrapped;
  for (const Shell& shell : shells) {
    const bool is_joined = joins_rooms && is_still_room(shell);
    wrapped.push_back(!is_joined ? &shell : &shell == &*first_room ? &all_rooms : nullptr);
  }
  Wrapper wrapper(wrapped, parts.storage);
  std::vector<Region> regions;
  for (std::uint32_t i = 0; i < shells.size(); ++i) {
    if (wrapped[i] != nullptr && shells[i].bounds_solid()) wrapper.add_shell(i, regions);
  }
  refine(regions, wrapper, limits.count, limits.tolerance);
  const auto is_of_room = [&](const Region& region) { return shells[region.shell].kind == Shell::Kind::kRoom; };
  std::vector<Region> rooms;
  std::ranges::copy_if(regions, std::back_inserter(rooms), is_of_room);
  std::erase_if(regions, is_of_room);
  refine(rooms, wrapper, std::numeric_limits<std::size_t>::max(), limits.room_tolerance);
  regions.insert(regions.end(), rooms.begin(), rooms.end());
  for (const Region& region : regions) parts.error = std::max(parts.error, region.error);
  std::ranges::sort(regions, {}, [](const Region& region) { return std::pair(region.shell, region.slot); });
  for (const Region& region : regions) parts.solids[region.shell].push_back(region.wrap);
  return parts;
}

}  // namespace partita::baking
