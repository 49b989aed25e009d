#include "cells/thick_cells.h"

#include "cells/convex_shape.h"

namespace partita {

ThickCells thick_cells(const TreeView& tree, const Box& bounds, double slack) {
  struct Waiting {
    Slot slot;
    ConvexShape shape;
    Slot parent;
    std::size_t side;
  };
  ThickCells result;
  std::vector<Waiting> waiting;
  for (waiting.push_back({tree.root(), ConvexShape(bounds), kNoParent, 0}); !waiting.empty();) {
    Waiting next = std::move(waiting.back());
    waiting.pop_back();
    Plane plane;
    while (!is_leaf(next.slot)) {
      const Node& node = tree.nodes[static_cast<std::size_t>(next.slot)];
      plane = tree.plane(node.plane);
      const auto [low, high] = next.shape.heights_over(plane);
      if (std::min(high, -low) > slack) break;
      next.slot = high >= -low ? node.front : node.back;
    }
    const Slot own = is_leaf(next.slot) ? slot_of_leaf(static_cast<std::uint32_t>(result.cells.size()))
                                        : static_cast<Slot>(result.nodes.size());
    if (next.parent != kNoParent) result.nodes[static_cast<std::size_t>(next.parent)].children[next.side] = own;
    if (is_leaf(next.slot)) {
      result.cells.push_back({leaf_of(next.slot), next.shape.middle(), next.shape.volume(), next.shape.planes()});
      continue;
    }
    result.nodes.push_back({plane, {}});
    const Node& node = tree.nodes[static_cast<std::size_t>(next.slot)];
    waiting.push_back({node.back, next.shape, own, 1});
    waiting.back().shape.cut(plane.flipped());
    next.shape.cut(plane);
    waiting.push_back({node.front, std::move(next.shape), own, 0});
  }
  return result;
}

}  // namespace partita
