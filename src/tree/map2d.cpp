// These shapes are only drawn, and come from a flat tree's rounded planes, so plain doubles serve.
#include "partita/map2d.h"

#include <algorithm>

#include "partita/error.h"

namespace partita {
namespace {

using Region = std::vector<Vec2>;

struct Division {
  Region front;
  Region back;
  std::optional<Segment> line;
};

/// `distance` is positive in front; within `tolerance` is on the line.
template <class Distance>
Division divide(const Region& region, Vec2 direction, double tolerance, Distance distance) {
  const auto height_at = [&](Vec2 point) {
    const double height = distance(point);
    return std::abs(height) <= tolerance ? 0 : height;
  };
  Division division;
  Region on_line;
  for (std::size_t i = 0; i < region.size(); ++i) {
    const Vec2 from = region[i];
    const Vec2 to = region[(i + 1) % region.size()];
    const double a = height_at(from);
    const double b = height_at(to);
    if (a >= 0) division.front.push_back(from);
    if (a <= 0) division.back.push_back(from);
    if (a == 0) on_line.push_back(from);
    if ((a > 0 && b < 0) || (a < 0 && b > 0)) {
      const Vec2 crossing = from + (to - from) * (a / (a - b));
      for (Region* side : {&division.front, &division.back, &on_line}) side->push_back(crossing);
    }
  }
  if (division.back.size() == on_line.size()) {
    division.back.clear();
  } else if (division.front.size() == on_line.size()) {
    division.front.clear();
  }
  if (on_line.size() >= 2) {
    const auto [start, end] = std::ranges::minmax(on_line, {}, [&](Vec2 point) { return dot(point, direction); });
    division.line = Segment{start, end};
  }
  return division;
}

Region corners_of(const Rectangle& map) { return {map.min, {map.max.x, map.min.y}, map.max, {map.min.x, map.max.y}}; }

}  // namespace

std::optional<Segment> clip_line(const Wall& wall, const Rectangle& map) {
  const Vec2 direction = wall.end - wall.start;
  if (direction == Vec2{}) return std::nullopt;
  return divide(corners_of(map), direction, 0, [&](Vec2 point) { return cross(direction, point - wall.start); }).line;
}

MapShapes map_shapes(const TreeView& tree, const Rectangle& map) {
  if (tree.info.dimensions != 2) throw Error("only a 2D tree has regions on a map");
  MapShapes shapes;
  shapes.regions.resize(tree.leaf_count());
  shapes.split_lines.resize(tree.nodes.size());
  std::vector<std::pair<Slot, Region>> waiting = {{tree.root(), corners_of(map)}};
  while (!waiting.empty()) {
    auto [slot, region] = std::move(waiting.back());
    waiting.pop_back();
    if (is_leaf(slot)) {
      shapes.regions[leaf_of(slot)] = std::move(region);
      continue;
    }
    const Node& node = tree.nodes[static_cast<std::size_t>(slot)];
    const Plane plane = tree.plane(node.plane);
    Division division = divide(region, {plane.normal.y, -plane.normal.x}, tree.info.step * 0x1p-16, [&](Vec2 point) {
      return plane.distance(tree.to_local({point.x, point.y, 0}));
    });
    shapes.split_lines[static_cast<std::size_t>(slot)] = division.line;
    waiting.emplace_back(node.back, std::move(division.back));
    waiting.emplace_back(node.front, std::move(division.front));
  }
  return shapes;
}

}  // namespace partita
