#include "pipelines/bake/map_tree.h"

#include "cells/portals.h"
#include "pipelines/bake/tree_axes.h"
#include "surface/merge.h"
#include "tree/flatten.h"
#include "tree/unlabelled.h"

namespace partita::baking {
namespace {

using Polygons = std::vector<const Polygon*>;

bool is_solid_fill(std::uint32_t fill) { return (fill & (quake::kOpaqueFills | quake::kWallFill)) != 0; }

bool bounds_solid(const Polygon& polygon, const ModelFaces& world, PortalCutter& cutter) {
  double balance = 0;
  for (const PortalCutter::Piece& piece : cutter.pieces_of(polygon, world.cells->root(), Side::kBack))
    balance += is_solid_fill(world.fills[leaf_of(piece.back)]) ? piece.polygon->area() : -piece.polygon->area();
  return balance > 0;
}

/// Takes polygons down the cells to the leaves that they face, and leaves out the nodes that divide nothing.
class LeafFiller {
 public:
  explicit LeafFiller(const ModelFaces& world)
      : cells_(*world.cells), fills_(world.fills), stand_ins_(cells_.node_count()) {
    for (auto node = static_cast<Slot>(cells_.node_count()); node-- > 0;) {
      const Slot front = stand_in(cells_.node(node).front);
      const Slot back = stand_in(cells_.node(node).back);
      Slot& result = stand_ins_[static_cast<std::size_t>(node)] = node;
      if (has_no_volume(back) || (is_solid(front) && is_solid(back))) result = front;
      if (has_no_volume(front)) result = back;
    }
  }

  ExactTree<Polygon> fill(Polygons polygons) {
    tree_.pieces.emplace_back();
    waiting_.push_back({stand_in(cells_.root()), kNoParent, nullptr, std::move(polygons)});
    while (!waiting_.empty()) {
      const Waiting next = std::move(waiting_.back());
      waiting_.pop_back();
      const Slot number = is_leaf(next.slot) ? add_leaf(next) : add_node(next);
      if (next.link != nullptr) nodes_[static_cast<std::size_t>(next.parent)].*next.link = number;
    }
    tree_.nodes = buffer_of(nodes_);
    tree_.planes = buffer_of(planes_);
    tree_.leaves = buffer_of(leaves_);
    tree_.parts = buffer_of(parts_);
    return std::move(tree_);
  }

 private:
  struct Waiting {
    Slot slot;
    Slot parent;
    Slot Node::*link;
    Polygons polygons;
  };

  [[nodiscard]] Slot stand_in(Slot slot) const {
    return is_leaf(slot) ? slot : stand_ins_[static_cast<std::size_t>(slot)];
  }
  [[nodiscard]] bool is_solid(Slot slot) const { return is_leaf(slot) && is_solid_fill(fills_[leaf_of(slot)]); }
  [[nodiscard]] bool has_no_volume(Slot slot) const {
    return is_leaf(slot) && fills_[leaf_of(slot)] == CellGraph::kNoVolume;
  }

  Slot add_leaf(const Waiting& leaf) {
    const auto first = static_cast<std::uint32_t>(parts_.size());
    if (!is_solid(leaf.slot)) parts_.insert(parts_.end(), leaf.polygons.begin(), leaf.polygons.end());
    leaves_.push_back(
        {first, static_cast<std::uint32_t>(parts_.size()) - first, 0, is_solid(leaf.slot) ? kSolidContents : 0});
    return slot_of_leaf(static_cast<std::uint32_t>(leaves_.size() - 1));
  }

  Slot add_node(const Waiting& node) {
    const GridPlane& plane = cells_.plane(node.slot);
    const auto number = static_cast<Slot>(nodes_.size());
    const std::uint32_t depth = node.link == nullptr ? 0 : nodes_[static_cast<std::size_t>(node.parent)].depth + 1;
    tree_.depth = std::max(tree_.depth, depth + 1);
    nodes_.push_back(
        {.first_fragment = static_cast<std::uint32_t>(parts_.size()), .parent = node.parent, .depth = depth});
    planes_.push_back({&plane, nullptr});
    BothSides<Polygons> sides;
    for (const Polygon* polygon : node.polygons) {
      Side side = polygon->side_of(plane, cells_.slack());
      if (side == Side::kOn) side = polygon->support().faces_as(plane) ? Side::kFront : Side::kBack;
      const Halves halves = side == Side::kSpanning ? polygon->cut(plane, tree_.pieces[0]) : Halves{polygon, polygon};
      if (side == Side::kSpanning) ++tree_.cuts;
      if (side != Side::kBack) sides.front.push_back(halves.front);
      if (side != Side::kFront) sides.back.push_back(halves.back);
    }
    waiting_.push_back({stand_in(cells_.node(node.slot).back), number, &Node::back, std::move(sides.back)});
    waiting_.push_back({stand_in(cells_.node(node.slot).front), number, &Node::front, std::move(sides.front)});
    return number;
  }

  const CellTree& cells_;
  std::span<const std::uint32_t> fills_;
  /// For each node: itself, or what is left of its subtree.
  std::vector<Slot> stand_ins_;
  std::vector<Waiting> waiting_;
  std::vector<Node> nodes_;
  std::vector<NodePlane<Polygon>> planes_;
  std::vector<Leaf> leaves_;
  Polygons parts_;
  ExactTree<Polygon> tree_;
};

}  // namespace

Tree tree_of_cells(const ModelFaces& world, std::span<const Polygon* const> polygons, const Mesh& names,
                   const std::vector<bool>& fixed_objects, const quake::Scale& scale, const Axes& axes) {
  Arena arena;
  FaceMerger merger(scale.weld);
  PortalCutter cutter(*world.cells, Cells::kLeaves);
  Polygons sides(polygons.begin(), polygons.end());
  std::vector<std::uint8_t> passable;
  for (const Polygon* const& polygon : polygons) {
    const std::uint32_t object = names.face_objects[polygon->face()];
    const bool blocks = object == 0 ? bounds_solid(*polygon, world, cutter) : fixed_objects[object];
    passable.push_back(blocks ? 0 : 1);
    if (object == 0 || blocks) continue;
    const GridPlane& behind = *arena.keep(polygon->support().flipped());
    std::ranges::copy(merger.merge({&polygon, 1}, behind, polygon->face(), arena), std::back_inserter(sides));
  }
  const Tree tree = flatten(LeafFiller(world).fill(std::move(sides)), {scale.grid}, names,
                            {.kind = TreeKind::kSolidLeaf}, scale.weld);
  return in_axes(with_leaves(tree, {tree.leaves.begin(), tree.leaves.end()}, std::move(passable)), axes);
}

}  // namespace partita::baking
