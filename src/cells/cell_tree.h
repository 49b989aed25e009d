// A tree whose leaves are convex cells with no polygon left in them. Every polygon ends up in the node of its plane.
#pragma once

#include <vector>

#include "cells/boundary.h"
#include "partita/context.h"
#include "tree/exact_tree.h"

namespace partita {

/// It points into the boundary that it was built from.
class CellTree {
 public:
  /// Parts marked as detail split cells last, so the nodes above them divide space into clusters. `space` must hold
  /// every part. `slack` is as for `Polygon::side_of`.
  CellTree(PolygonList parts, const GridBox& space, double slack, const Context& context);
  /// A tree that is already made, to be cut exactly. It has no polygons and no detail, and its leaves keep the caller's
  /// numbers. Each node needs its children and parent, and a plane that crosses `space`. It points into `planes`.
  CellTree(std::span<const Node> nodes, std::span<const GridPlane> planes, const GridBox& space);

  [[nodiscard]] Slot root() const { return tree_.root(); }
  [[nodiscard]] std::size_t node_count() const { return tree_.nodes.size(); }
  [[nodiscard]] std::size_t leaf_count() const { return tree_.nodes.size() + 1; }
  [[nodiscard]] const Node& node(Slot slot) const { return tree_.nodes[static_cast<std::size_t>(slot)]; }
  /// It faces as the polygon that it came from does.
  [[nodiscard]] const GridPlane& plane(Slot slot) const { return *tree_.planes[static_cast<std::size_t>(slot)].plane; }
  /// Those that face as the plane does come first.
  [[nodiscard]] std::span<const Polygon* const> polygons(Slot slot) const {
    return {tree_.parts.data() + node(slot).first_fragment, node(slot).fragment_count()};
  }
  /// Whether only detail divides the space below `slot`. True of every leaf.
  [[nodiscard]] bool is_within_cluster(Slot slot) const {
    return is_leaf(slot) || is_detail_[static_cast<std::size_t>(slot)];
  }

  [[nodiscard]] const Polytope& space() const { return space_; }
  [[nodiscard]] double slack() const { return slack_; }

  /// `point` is in grid steps. Not exact.
  [[nodiscard]] std::uint32_t leaf_at(Vec3 point) const;
  /// Replaces `leaves` with those that a point within `margin` of `point` may be in.
  void find_leaves(Vec3 point, double margin, std::vector<std::uint32_t>& leaves) const;

 private:
  ExactTree<Polygon> tree_;
  std::vector<bool> is_detail_;
  Arena storage_;
  Polytope space_;
  double slack_;
};

}  // namespace partita
