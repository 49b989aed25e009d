#include "cells/clearings.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/parallel.h"

namespace partita {
namespace {

CornerCloud cloud_of(const ConvexShape& shape) {
  CornerCloud cloud;
  for (const ConvexShape::Face& face : shape.faces()) cloud.add(face.corners);
  return cloud;
}

class ClearingMaker {
 public:
  ClearingMaker(const TreeView& tree, const FragmentFinder& finder, const ThickCells& cells, const Box& bounds,
                double slack)
      : tree_(tree), finder_(finder), cells_(cells), space_(bounds), size_(length(bounds.size())), slack_(slack) {}

  /// The widest side goes first.
  [[nodiscard]] ConvexShape grown(const ThickCells::Cell& cell) const {
    const ConvexShape leaf = space_.cut_by(cell.sides);
    std::vector<std::pair<double, Plane>> by_area;
    for (const ConvexShape::Face& face : leaf.faces())
      by_area.emplace_back(length(normal_by_area(face.corners)), face.plane);
    std::ranges::stable_sort(by_area, std::greater(), &std::pair<double, Plane>::first);
    std::vector<Plane> sides(by_area.size());
    std::ranges::transform(by_area, sides.begin(), &std::pair<double, Plane>::second);
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (!is_walled(cell, sides, side)) sides[side].offset += room_behind(sides, side, std::sqrt(by_area[side].first));
    }
    return space_.cut_by(sides);
  }

  /// The cells that lie wholly in it, of those that `is_wanted`.
  template <class IsWanted>
  [[nodiscard]] std::vector<std::uint32_t> cells_in(const ConvexShape& shape, IsWanted is_wanted) const {
    const auto holds = [&](const ThickCells::Cell& cell) {
      const auto holds_center = [&](const ConvexShape::Face& face) { return face.plane.distance(cell.center) > 0; };
      if (!std::ranges::all_of(shape.faces(), holds_center)) return false;
      const ConvexShape own = space_.cut_by(cell.sides);
      return std::ranges::all_of(shape.faces(), [&](const ConvexShape::Face& face) {
        return own.heights_over(face.plane).first >= -slack_ / 4;
      });
    };
    std::vector<std::uint32_t> found;
    for_each_cell_near(cloud_of(shape), [&](std::uint32_t cell) {
      if (is_wanted(cell) && holds(cells_.cells[cell])) found.push_back(cell);
    });
    return found;
  }

 private:
  /// A quick answer for the usual wall: one of the leaf's own fragments.
  [[nodiscard]] bool is_walled(const ThickCells::Cell& cell, std::span<const Plane> sides, std::size_t side) const {
    const FragmentRun run = tree_.fragments_at(slot_of_leaf(cell.leaf));
    return std::ranges::any_of(tree_.fragments.subspan(run.first, run.end - run.first), [&](const Fragment& fragment) {
      return !tree_.is_passable(fragment) && tree_.plane(fragment.plane) == sides[side];
    });
  }

  /// How far one side can go back. It looks a step deep, and then ever deeper.
  [[nodiscard]] double room_behind(std::vector<Plane> sides, std::size_t side, double width) const {
    const Plane plane = sides[side];
    for (Plane& other : sides) other.offset -= slack_;
    sides[side] = {-plane.normal, slack_ - plane.offset};
    const ConvexShape beyond = space_.cut_by(sides);
    const double most = -beyond.heights_over(plane).first;
    if (most <= 4 * slack_) return 0;
    for (double depth = std::max(width / 16, 4 * slack_);; depth *= 4) {
      ConvexShape slab = beyond;
      slab.cut({plane.normal, plane.offset + depth});
      double room = depth;
      finder_.visit_near(cloud_of(slab), slack_, [&](std::uint32_t fragment) {
        for (const Vec3 corner : part_within(tree_.vertices_of(tree_.fragments[fragment]), sides))
          room = std::min(room, -plane.distance(corner));
        return room > slack_;
      });
      if (room <= slack_) return 0;
      if (room == depth && depth <= most) continue;
      slab.cut({plane.normal, plane.offset + room - slack_});
      room = std::min(room < depth ? room : size_, depth_of_solid(slab, plane));
      return room > slack_ ? room : 0;
    }
  }

  /// How far behind a plane the nearest solid in a shape is. A solid may have no faces, as a skip brush has none.
  [[nodiscard]] double depth_of_solid(const ConvexShape& shape, const Plane& plane) const {
    double depth = Box::kFar;
    if (!is_solid_kind(tree_.info.kind)) return depth;
    const CornerCloud cloud = cloud_of(shape);
    for_each_cell_near(cloud, [&](std::uint32_t index) {
      const ThickCells::Cell& cell = cells_.cells[index];
      const auto misses = [&](const Plane& side) { return !cloud.rises_over(side, slack_); };
      if (!tree_.leaves[cell.leaf].solid() || std::ranges::any_of(cell.sides, misses)) return;
      std::vector<Plane> core = cell.sides;
      for (Plane& side : core) side.offset -= slack_;
      if (!shape.cut_by(core).faces().empty())
        depth = std::min(depth, -shape.cut_by(cell.sides).heights_over(plane).second);
    });
    return depth;
  }

  template <class Visitor>
  void for_each_cell_near(const CornerCloud& shape, Visitor visit) const {
    for (std::vector<Slot> waiting = {cells_.root()}; !waiting.empty();) {
      const Slot slot = waiting.back();
      waiting.pop_back();
      if (is_leaf(slot)) {
        visit(leaf_of(slot));
        continue;
      }
      const ThickCells::Node& node = cells_.node(slot);
      if (shape.rises_over(node.plane, slack_)) waiting.push_back(node.children[0]);
      if (shape.rises_over(node.plane.flipped(), slack_)) waiting.push_back(node.children[1]);
    }
  }

  const TreeView& tree_;
  const FragmentFinder& finder_;
  const ThickCells& cells_;
  ConvexShape space_;
  double size_;
  double slack_;
};

}  // namespace

Corners part_within(std::span<const Vec3f> vertices, std::span<const Plane> planes) {
  for (const Plane& plane : planes) {
    if (std::ranges::all_of(vertices, [&](Vec3f at) { return plane.distance(at.as<double>()) < 0; })) return {};
  }
  Corners corners(vertices.size());
  std::ranges::transform(vertices, corners.begin(), &Vec3f::as<double>);
  for (const Plane& plane : planes) keep_in_front(corners, plane);
  return corners;
}

Clearings find_clearings(const TreeView& tree, const FragmentFinder& finder, const ThickCells& cells, const Box& bounds,
                         double slack) {
  Clearings clearings{{}, std::vector<std::uint32_t>(cells.cells.size(), kNone)};
  const auto is_wanted = [&](std::uint32_t cell) {
    const bool is_solid = is_solid_kind(tree.info.kind) && tree.leaves[cells.cells[cell].leaf].solid();
    return !is_solid && clearings.of_cell[cell] == kNone;
  };
  std::vector<std::uint32_t> order(cells.cells.size());
  std::iota(order.begin(), order.end(), 0U);
  std::erase_if(order, std::not_fn(is_wanted));
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t cell) { return cells.cells[cell].volume; });

  // Large cells go first, and take in small ones. Fixed batches keep that the same on any number of threads.
  // Few rays cross the small ones, which are not worth the memory.
  const std::size_t most_grown = order.size() / 4;
  const ClearingMaker maker(tree, finder, cells, bounds, slack);
  for (std::size_t first = 0, size = 0; first < order.size(); first += size) {
    size = std::min(order.size() - first, 16 + first / 8);
    std::vector<std::pair<std::vector<Plane>, std::vector<std::uint32_t>>> made(size);
    parallel_each(size, 8, [&](std::size_t i) {
      if (!is_wanted(order[first + i])) return;
      const ThickCells::Cell& cell = cells.cells[order[first + i]];
      made[i].first = cell.sides;
      if (first + i >= most_grown) return;
      const ConvexShape shape = maker.grown(cell);
      made[i] = {shape.planes(), maker.cells_in(shape, is_wanted)};
    });
    for (std::size_t i = 0; i < size; ++i) {
      if (!is_wanted(order[first + i])) continue;
      made[i].second.push_back(order[first + i]);
      for (const std::uint32_t cell : made[i].second) {
        if (is_wanted(cell)) clearings.of_cell[cell] = static_cast<std::uint32_t>(clearings.sides.size());
      }
      clearings.sides.push_back(std::move(made[i].first));
    }
  }
  return clearings;
}

}  // namespace partita
