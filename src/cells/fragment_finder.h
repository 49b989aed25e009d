// The fragments near a convex set of points, found by planes and boxes together.
#pragma once

#include <vector>

#include "partita/runtime/tree_view.h"
#include "tree/fragment_box.h"

namespace partita {

/// The corners of a convex shape, for testing against many planes.
class CornerCloud {
 public:
  void add(std::span<const Vec3> corners) {
    corners_.insert(corners_.end(), corners.begin(), corners.end());
    for (const Vec3 corner : corners) box_.add(corner);
    center_ = box_.center();
    half_ = box_.size() * 0.5;
  }

  [[nodiscard]] const Box& box() const { return box_; }

  /// Whether any is more than `height` in front.
  [[nodiscard]] bool rises_over(const Plane& plane, double height) const {
    if (plane.distance(center_) + dot(absolute(plane.normal), half_) < height) return false;
    return std::ranges::any_of(corners_, [&](Vec3 corner) { return plane.distance(corner) > height; });
  }

 private:
  std::vector<Vec3> corners_;
  Box box_;
  Vec3 center_;
  Vec3 half_;
};

class FragmentFinder {
 public:
  explicit FragmentFinder(const TreeView& tree)
      : tree_(tree), boxes_(tree.fragments.size()), group_boxes_(tree.fragments.size() / kGroup + 1) {
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
      boxes_[i] = box_of(tree, tree.fragments[i]);
      group_boxes_[i / kGroup].add(boxes_[i]);
    }
  }

  /// Calls `visit(fragment index)`, in rising order and while it returns true, for each that is not passable and may be
  /// within `slack` of the shape.
  template <class Visitor>
  void visit_near(const CornerCloud& shape, double slack, Visitor visit) const {
    if (shape.box().empty()) return;
    const Boxf box = shape.box().grown(2 * slack).as<float>();
    for (std::vector<Slot> waiting = {tree_.root()}; !waiting.empty();) {
      const Slot slot = waiting.back();
      waiting.pop_back();
      if (!is_leaf(slot)) {
        const auto number = static_cast<std::size_t>(slot);
        if (!tree_.node_boxes.empty() && !box.meets(tree_.node_boxes[number])) continue;
        const Node& node = tree_.nodes[number];
        const bool in_front = shape.rises_over(tree_.plane(node.plane), -slack);
        const bool behind = !in_front || shape.rises_over(tree_.plane(node.plane).flipped(), -slack);
        if (behind) waiting.push_back(node.back);
        if (in_front) waiting.push_back(node.front);
        if (!in_front || !behind) continue;
      }
      if (!visit_run(tree_.fragments_at(slot), box, visit)) return;
    }
  }

 private:
  /// A floor can be thousands of fragments in one node, and those that are near in the list are mostly near in space.
  static constexpr std::uint32_t kGroup = 16;

  template <class Visitor>
  bool visit_run(FragmentRun run, const Boxf& box, Visitor& visit) const {
    for (std::uint32_t index = run.first; index < run.end; ++index) {
      if (index % kGroup == 0 && !box.meets(group_boxes_[index / kGroup])) {
        index += kGroup - 1;
      } else if (box.meets(boxes_[index]) && !tree_.is_passable(tree_.fragments[index]) && !visit(index)) {
        return false;
      }
    }
    return true;
  }

  const TreeView& tree_;
  std::vector<Boxf> boxes_;
  std::vector<Boxf> group_boxes_;
};

}  // namespace partita
