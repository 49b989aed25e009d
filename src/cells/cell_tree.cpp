#include "cells/cell_tree.h"

#include "cells/plane_chooser.h"
#include "tree/builder.h"

namespace partita {
namespace {

class CellRules {
 public:
  using Shape = Polygon;
  /// How many nodes above it are not detail.
  using Cell = std::uint32_t;

  explicit CellRules(double slack) : chooser_(slack), slack_(slack) {}

  Splitter decide(PolygonList parts, Cell cell, std::uint32_t /*depth*/, Arena& /*arena*/, std::span<Side> sides) {
    if (parts.empty()) return {.contents = cell};
    const Splitter splitter = chooser_.choose(parts);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      sides[i] = parts[i]->side_of(*splitter.plane, slack_);
    }
    return splitter;
  }

  static Placement place(PolygonPart part, const Splitter& splitter, bool /*is_splitter*/) {
    return {part->support().faces_as(*splitter.plane) ? Placement::Route::kSameList : Placement::Route::kOppositeList};
  }

  static BothSides<Cell> divide(Cell cell, const Splitter& splitter, Arena& /*arena*/) {
    const Cell below = splitter.facing == Mark::kDetail ? cell : cell + 1;
    return {below, below};
  }

  static Halves cut(const Polygon& polygon, const Splitter& splitter, Arena& arena) {
    return polygon.cut(*splitter.plane, arena);
  }

 private:
  PlaneChooser chooser_;
  double slack_;
};

}  // namespace

CellTree::CellTree(PolygonList parts, const GridBox& space, double slack, const Context& context) : slack_(slack) {
  Progress progress(context, "dividing space");
  const BuildLimits limits{.max_cuts = 1'000'000 + 100 * parts.size()};
  tree_ = TreeBuilder<CellRules>([slack] { return CellRules(slack); }, limits, progress).build(parts, 0);

  // Nodes are in pre-order, so a node's children are done before it.
  std::vector<std::uint32_t> cluster_depths(node_count());
  is_detail_.resize(node_count());
  for (std::size_t i = node_count(); i-- > 0;) {
    const Slot front = tree_.nodes[i].front;
    cluster_depths[i] =
        is_leaf(front) ? tree_.leaves[leaf_of(front)].contents : cluster_depths[static_cast<std::size_t>(front)];
    is_detail_[i] = tree_.nodes[i].depth >= cluster_depths[i];
  }
  space_ = PolytopeMaker(storage_, 0).from_box(space);
}

CellTree::CellTree(std::span<const Node> nodes, std::span<const GridPlane> planes, const GridBox& space)
    : is_detail_(nodes.size()), space_(PolytopeMaker(storage_, 0).from_box(space)), slack_(0) {
  tree_.nodes = Buffer<Node>(nodes.size());
  tree_.planes = Buffer<NodePlane<Polygon>>(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    tree_.nodes[i] = nodes[i];
    tree_.planes[i] = {&planes[i], nullptr};
  }
}

std::uint32_t CellTree::leaf_at(Vec3 point) const {
  Slot slot = root();
  while (!is_leaf(slot)) slot = plane(slot).unit.distance(point) >= 0 ? node(slot).front : node(slot).back;
  return leaf_of(slot);
}

void CellTree::find_leaves(Vec3 point, double margin, std::vector<std::uint32_t>& leaves) const {
  leaves.clear();
  std::vector<Slot> waiting;
  for (Slot slot = root();;) {
    if (is_leaf(slot)) {
      leaves.push_back(leaf_of(slot));
      if (waiting.empty()) return;
      slot = waiting.back();
      waiting.pop_back();
    } else {
      const double distance = plane(slot).unit.distance(point);
      if (std::abs(distance) <= margin) waiting.push_back(node(slot).back);
      slot = distance >= -margin ? node(slot).front : node(slot).back;
    }
  }
}

}  // namespace partita
