#include "vis/tree_portals.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "cells/portals.h"
#include "partita/error.h"

namespace partita {
namespace {

/// A 2D tree is cut as a slab of this half height, in grid steps.
constexpr std::int32_t kSlabReach = 1 << 20;

GridBox space_on(const Grid& grid, const Box& bounds) {
  GridBox space{grid.snap(bounds.min), grid.snap(bounds.max)};
  for (int axis = 0; axis < 3; ++axis) {
    if (space.min[axis] < space.max[axis]) continue;
    space.min[axis] -= kSlabReach;
    space.max[axis] += kSlabReach;
  }
  return space;
}

/// `plane` is in grid steps. One that comes within a step of missing the space does not divide it.
Side side_of_space(const GridBox& space, const Plane& plane) {
  const Vec3 half = space.size().as<double>() * 0.5;
  const Vec3 normal = plane.normal;
  const double reach = dot(half, Vec3{std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)});
  const double height = plane.distance(space.min.as<double>() + half);
  if (std::abs(height) < reach - 1) return Side::kSpanning;
  return height >= 0 ? Side::kFront : Side::kBack;
}

GridPlane snapped_plane(const Plane& plane) {
  const int axis = dominant_axis(plane.normal);
  if (plane.normal[(axis + 1) % 3] != 0 || plane.normal[(axis + 2) % 3] != 0) return GridPlane::nearest_to(plane);
  const double position = -plane.offset / plane.normal[axis];
  // Moved by even half a step, a plane would meet one that is nearly parallel somewhere else entirely.
  if (position != round_to_integer(position)) return GridPlane::nearest_to(plane);
  const GridPlane rising = GridPlane::across_axis(axis, static_cast<std::int32_t>(position));
  return plane.normal[axis] > 0 ? rising : rising.flipped();
}

/// The nodes whose planes cross `space`.
struct SnappedNodes {
  std::vector<Node> nodes;
  std::vector<GridPlane> planes;
  Slot root = slot_of_leaf(0);
};

SnappedNodes snap_nodes(std::span<const SplitNode> nodes, std::size_t leaf_count, const Grid& grid,
                        const GridBox& space) {
  struct Waiting {
    Slot slot;
    Slot parent;
    Slot Node::*link;
  };
  SnappedNodes snapped;
  std::vector<bool> is_reached(nodes.size());
  std::vector<Waiting> waiting{{nodes.empty() ? slot_of_leaf(0) : 0, kNoParent, nullptr}};
  while (!waiting.empty()) {
    const Waiting next = waiting.back();
    waiting.pop_back();
    Slot& link = next.link == nullptr ? snapped.root : snapped.nodes[static_cast<std::size_t>(next.parent)].*next.link;
    if (is_leaf(next.slot)) {
      if (leaf_of(next.slot) >= leaf_count) throw Error(fmt::format("the tree has no leaf {}", leaf_of(next.slot)));
      link = next.slot;
      continue;
    }
    const auto index = static_cast<std::size_t>(next.slot);
    if (index >= nodes.size() || is_reached[index]) {
      throw Error(fmt::format("the tree is damaged: node {} is missing or has two parents", index));
    }
    is_reached[index] = true;
    const SplitNode& node = nodes[index];
    const Plane plane{node.plane.normal, node.plane.distance(grid.origin()) / grid.step()};
    if (!(std::abs(length(plane.normal) - 1) < 0.01) || !std::isfinite(plane.offset)) {
      throw Error(fmt::format("the tree is damaged: node {} has no proper plane", index));
    }
    if (const Side side = side_of_space(space, plane); side != Side::kSpanning) {
      waiting.push_back({side == Side::kFront ? node.front : node.back, next.parent, next.link});
      continue;
    }
    const auto slot = static_cast<Slot>(snapped.nodes.size());
    link = slot;
    snapped.nodes.push_back({.parent = next.parent});
    snapped.planes.push_back(snapped_plane(plane));
    waiting.push_back({node.back, slot, &Node::back});
    waiting.push_back({node.front, slot, &Node::front});
  }
  return snapped;
}

/// Rounding leaves such a polygon with no plane of its own.
bool is_hairline(const Polygon& polygon) { return polygon.area() < 0.5 * length(polygon.bounds().size().as<double>()); }

void add_corners(const Polygon& polygon, const Grid& grid, std::uint32_t dimensions, std::vector<Vec3>& corners) {
  if (dimensions == 3) {
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      if (polygon.ticks(i) == polygon.ticks((i + 1) % polygon.size())) continue;
      corners.push_back(grid.to_world(polygon.position(i)));
    }
    return;
  }
  const Vec3 normal = polygon.support().unit.normal;
  const Vec3 along{normal.y, -normal.x, 0};
  Vec3 first = polygon.position(0);
  Vec3 last = first;
  for (std::size_t i = 1; i < polygon.size(); ++i) {
    const Vec3 corner = polygon.position(i);
    if (dot(corner - first, along) < 0) first = corner;
    if (dot(corner - last, along) > 0) last = corner;
  }
  corners.push_back(grid.to_world({first.x, first.y, 0}));
  corners.push_back(grid.to_world({last.x, last.y, 0}));
}

void mark_border_cells(const CellTree& tree, Slot root, std::span<const std::uint32_t> cell_of_leaf,
                       std::uint32_t dimensions, std::vector<bool>& flags) {
  PortalCutter cutter(tree, Cells::kLeaves);
  for (const Polygon* side : tree.space().faces) {
    if (dimensions == 2 && side->support().unit.normal.z != 0) continue;
    for (const PortalCutter::Piece& piece : cutter.pieces_of(*side, root, Side::kBack)) {
      const std::uint32_t cell = cell_of_leaf[leaf_of(piece.back)];
      if (cell != kNone && !is_hairline(*piece.polygon)) flags[cell] = true;
    }
  }
}

}  // namespace

std::vector<SplitNode> split_nodes_of(const TreeView& tree) {
  std::vector<SplitNode> nodes;
  nodes.reserve(tree.nodes.size());
  for (const Node& node : tree.nodes) nodes.push_back({tree.plane(node.plane), node.front, node.back});
  return nodes;
}

PortalGraph portals_of_tree(std::span<const SplitNode> nodes, std::span<const std::uint32_t> cell_of_leaf,
                            const Box& bounds, std::uint32_t dimensions, std::vector<bool>* touches_outside) {
  PortalGraph graph;
  for (const std::uint32_t cell : cell_of_leaf) {
    if (cell != kNone) graph.cell_count = std::max(graph.cell_count, cell + 1);
  }
  Box box = bounds.empty() ? Box{{}, {}} : bounds;
  if (dimensions == 2) box.min.z = box.max.z = 0;
  const Grid grid(box);
  const GridBox space = space_on(grid, box);
  const SnappedNodes snapped = snap_nodes(nodes, cell_of_leaf.size(), grid, space);
  const CellTree tree(snapped.nodes, snapped.planes, space);

  constexpr std::size_t kNodesAtOnce = 256;
  const auto is_opaque = [&](Slot slot) { return is_leaf(slot) && cell_of_leaf[leaf_of(slot)] == kNone; };
  std::vector<PortalGraph> blocks(block_count(tree.node_count(), kNodesAtOnce));
  parallel_blocks(tree.node_count(), kNodesAtOnce, [&](std::size_t begin, std::size_t end) {
    PortalCutter cutter(tree, Cells::kLeaves);
    PortalGraph& block = blocks[begin / kNodesAtOnce];
    for (std::size_t node = begin; node < end; ++node) {
      if (is_opaque(snapped.nodes[node].front) || is_opaque(snapped.nodes[node].back)) continue;
      for (const PortalCutter::Piece& piece : cutter.portals_of(static_cast<Slot>(node))) {
        const std::uint32_t back = cell_of_leaf[leaf_of(piece.back)];
        const std::uint32_t front = cell_of_leaf[leaf_of(piece.front)];
        if (back == kNone || front == kNone || back == front || is_hairline(*piece.polygon)) continue;
        const auto first = static_cast<std::uint32_t>(block.corners.size());
        add_corners(*piece.polygon, grid, dimensions, block.corners);
        block.portals.push_back({back, front, first, static_cast<std::uint32_t>(block.corners.size()) - first});
      }
    }
  });
  for (const PortalGraph& block : blocks) graph.append(block);

  if (touches_outside != nullptr) {
    touches_outside->assign(graph.cell_count, false);
    mark_border_cells(tree, snapped.root, cell_of_leaf, dimensions, *touches_outside);
  }
  return graph;
}

PortalGraph portals_between_leaves(const TreeView& tree, const Box& bounds) {
  std::vector<std::uint32_t> cells(tree.leaf_count());
  for (std::uint32_t leaf = 0; leaf < cells.size(); ++leaf) cells[leaf] = tree.leaves[leaf].solid() ? kNone : leaf;
  return portals_of_tree(split_nodes_of(tree), cells, bounds, tree.info.dimensions);
}

}  // namespace partita
