#include "cells/thick_cells.h"

#include <algorithm>

namespace partita {
namespace {

struct CellFace {
  Plane plane;
  /// The node whose plane it is, and the child of that node that lies beyond. No node for a side of the bounds.
  Slot node;
  std::size_t far_child;
  Corners corners;
};

using CellShape = std::vector<CellFace>;

Corners section_of(const CellShape& shape, const Plane& plane, double reach) {
  Corners corners = square_on(plane, reach);
  for (const CellFace& face : shape) keep_in_front(corners, face.plane);
  return corners;
}

CellShape shape_of_box(const Box& box, double reach) {
  CellShape shape;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 normal;
    normal[axis] = 1;
    shape.push_back({Plane::through(box.min, normal), ThickCells::kNothing, 0, {}});
    shape.push_back({Plane::through(box.max, -normal), ThickCells::kNothing, 0, {}});
  }
  for (CellFace& face : shape) {
    face.corners = square_on(face.plane, reach);
    for (const CellFace& other : shape) {
      if (&other != &face) keep_in_front(face.corners, other.plane);
    }
  }
  return shape;
}

CellShape cut_down(CellShape shape, CellFace cap) {
  for (CellFace& face : shape) keep_in_front(face.corners, cap.plane);
  std::erase_if(shape, [](const CellFace& face) { return face.corners.empty(); });
  shape.push_back(std::move(cap));
  return shape;
}

std::pair<double, double> heights_of(const CellShape& shape, const Plane& plane) {
  double low = Box::kFar;
  double high = -Box::kFar;
  for (const CellFace& face : shape) {
    for (const Vec3 corner : face.corners) {
      low = std::min(low, plane.distance(corner));
      high = std::max(high, plane.distance(corner));
    }
  }
  return {low, high};
}

Vec3 middle_of(const CellShape& shape) {
  Vec3 sum;
  double count = 0;
  for (const CellFace& face : shape) {
    for (const Vec3 corner : face.corners) sum = sum + corner;
    count += static_cast<double>(face.corners.size());
  }
  return sum * (1 / std::max(count, 1.0));
}

}  // namespace

Corners square_on(const Plane& plane, double reach) {
  Vec3 aside;
  aside[(dominant_axis(plane.normal) + 1) % 3] = 1;
  const Vec3 right = normalized(cross(aside, plane.normal)) * reach;
  const Vec3 up = cross(plane.normal, right);
  const Vec3 foot = plane.normal * -plane.offset;
  return {foot - right - up, foot + right - up, foot + right + up, foot - right + up};
}

ThickCells thick_cells(const TreeView& tree, const Box& bounds, double slack) {
  struct Waiting {
    Slot slot;
    CellShape shape;
  };
  const double reach = length(bounds.center()) + length(bounds.size());
  ThickCells result;
  // A side names its node and child until all nodes have both children.
  const auto link_to = [&](const CellShape& shape, Slot slot) {
    const CellFace& cap = shape.back();
    if (cap.node != ThickCells::kNothing)
      result.nodes[static_cast<std::size_t>(cap.node)].children[1 - cap.far_child] = slot;
  };
  std::vector<Waiting> waiting;
  for (waiting.push_back({tree.root(), shape_of_box(bounds, reach)}); !waiting.empty();) {
    Waiting next = std::move(waiting.back());
    waiting.pop_back();
    if (is_leaf(next.slot)) {
      link_to(next.shape, slot_of_leaf(static_cast<std::uint32_t>(result.cells.size())));
      ThickCells::Cell cell{leaf_of(next.slot), middle_of(next.shape), {}};
      cell.sides.reserve(next.shape.size());
      for (const CellFace& face : next.shape) {
        const bool is_bound = face.node == ThickCells::kNothing;
        cell.sides.push_back({face.plane, is_bound ? face.node : 2 * face.node + static_cast<Slot>(face.far_child)});
      }
      result.cells.push_back(std::move(cell));
      continue;
    }
    const Node& node = tree.nodes[static_cast<std::size_t>(next.slot)];
    const Plane plane = tree.plane(node.plane);
    if (const auto [low, high] = heights_of(next.shape, plane); std::min(high, -low) <= slack) {
      waiting.push_back({high >= -low ? node.front : node.back, std::move(next.shape)});
      continue;
    }
    const auto own = static_cast<Slot>(result.nodes.size());
    link_to(next.shape, own);
    result.nodes.push_back({plane, {}});
    const Corners cap = section_of(next.shape, plane, reach);
    waiting.push_back({node.back, cut_down(next.shape, {plane.flipped(), own, 0, cap})});
    waiting.push_back({node.front, cut_down(std::move(next.shape), {plane, own, 1, cap})});
  }
  for (ThickCells::Cell& cell : result.cells) {
    for (ThickCells::Side& side : cell.sides) {
      const auto named = static_cast<std::size_t>(side.beyond);
      if (side.beyond != ThickCells::kNothing) side.beyond = result.nodes[named / 2].children[named % 2];
    }
  }
  return result;
}

}  // namespace partita
