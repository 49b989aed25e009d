// Nodes and leaves in drawing order (Fuchs, Kedem and Naylor 1980; front to back, Chen and Gordon 1991).
// At each node: the far child, the node's own fragments, the near child. Nothing here allocates or recurses.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>

#include "partita/runtime/frustum.h"
#include "partita/runtime/viewpoint.h"

namespace partita {

/// Where a tree is seen from, in the input's coordinates.
struct View {
  Vec3 eye{};
  /// For an orthographic camera: the way it looks. `eye` is then unused.
  std::optional<Vec3> direction{};
  bool front_to_back = false;
  bool cull_back_faces = false;
  /// A node's fragments that face the eye come after those that face away, so a sheet with a face for each side shows
  /// the near one without culling. Otherwise the same-facing list always comes first.
  bool facing_last = false;
  /// Planes that face inwards. A subtree whose bounds lie behind one is skipped. Empty switches that off.
  std::span<const Plane> frustum{};

  [[nodiscard]] Viewpoint viewpoint(const TreeView& tree) const noexcept {
    return direction ? Viewpoint::looking_along(*direction) : Viewpoint::at(tree, eye);
  }
};

/// A walk enters a node.
struct VisitEvent {
  std::uint32_t node;
  std::uint32_t depth;
  bool eye_in_front;
  bool front_first;
};

/// `walk` has drawn the fragments of a node or a leaf.
struct PaintEvent {
  Slot slot;
  std::uint32_t position;  ///< From 1.
  std::uint32_t fragment_count;
};

/// A tracer is any type with these two members. This one compiles to nothing.
struct NoWalkTracer {
  void visit(const VisitEvent& /*event*/) const {}
  void paint(const PaintEvent& /*event*/) const {}
};

/// What a gate answers when a walk reaches a node that the frustum has not culled.
enum class Descent { kEnter, kSkip, kEndWalk };

/// A gate is called with the node's index, and whether its whole subtree is known to be inside the frustum.
struct OpenGate {
  Descent operator()(std::uint32_t /*node*/, bool /*inside_frustum*/) const { return Descent::kEnter; }
};

/// One stop of a walk: a node between its two children, or a leaf.
struct Step {
  Slot slot;
  bool eye_in_front;  ///< Of the node's plane.
};

namespace detail {

template <class Visitor, class Item>
bool wants_more(Visitor& visit, Item item) {
  if constexpr (std::is_void_v<decltype(visit(item))>) {
    visit(item);
    return true;
  } else {
    return visit(item);
  }
}

inline bool may_be_seen(const TreeView& tree, const Frustum& frustum, Slot slot, Frustum::Mask& untested) {
  if (untested == 0) return true;
  const bool leaf = is_leaf(slot);
  const std::size_t index = leaf ? leaf_of(slot) : static_cast<std::size_t>(slot);
  const auto boxes = leaf ? tree.leaf_boxes : tree.node_boxes;
  if (!boxes.empty()) return frustum.may_touch(boxes[index], untested);
  const auto spheres = leaf ? tree.leaf_spheres : tree.node_spheres;
  return spheres.empty() || frustum.may_touch(spheres[index], untested);
}

/// A node whose first child is being walked.
struct Waiting {
  Slot node;
  Slot second_child;
  Frustum::Mask untested;
  bool eye_in_front;
};

/// Remembers the latest waiting nodes. A deeper tree finds the older ones again by their parent links.
class WaitingNodes {
 public:
  [[nodiscard]] bool empty() const { return size_ == 0; }

  void push(Waiting waiting) {
    ring_[size_++ % kCapacity] = waiting;
    remembered_ = std::min(remembered_ + 1, kCapacity);
  }

  template <class FindAgain>
  Waiting pop(FindAgain find_again) {
    --size_;
    if (remembered_ == 0) [[unlikely]] {
      return find_again();
    }
    --remembered_;
    return ring_[size_ % kCapacity];
  }

 private:
  static constexpr std::uint32_t kCapacity = 128;
  std::array<Waiting, kCapacity> ring_;
  std::uint32_t size_ = 0;
  std::uint32_t remembered_ = 0;
};

}  // namespace detail

/// Calls `visit(Step)` for every node and leaf in drawing order. A visitor that returns false ends the walk, and the
/// walk then returns false.
template <class Visitor, class Tracer = NoWalkTracer, class Gate = OpenGate>
bool walk_steps(const TreeView& tree, const View& view, Visitor&& visit, Tracer&& tracer = {}, Gate&& gate = {}) {
  const Viewpoint eye = view.viewpoint(tree);
  const Frustum frustum(view.frustum, tree.info.origin);
  const Node* const nodes = tree.nodes.data();
  const auto second_child = [&](Slot node, bool eye_in_front) {
    return eye_in_front == view.front_to_back ? nodes[node].back : nodes[node].front;
  };

  Slot last_step = 0;
  const auto find_waiting_ancestor = [&] {
    for (Slot child = last_step;; child = nodes[child].parent) {
      const Slot node = nodes[child].parent;
      const bool eye_in_front = eye.in_front_of(tree, nodes[node].plane);
      const Slot second = second_child(node, eye_in_front);
      if (second != child) return detail::Waiting{node, second, frustum.all_planes(), eye_in_front};
    }
  };

  detail::WaitingNodes waiting;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before it is read.
  Frustum::Mask untested = frustum.all_planes();
  for (Slot slot = tree.root();;) {
    while (detail::may_be_seen(tree, frustum, slot, untested)) {
      if (is_leaf(slot)) {
        if (!detail::wants_more(visit, Step{slot, true})) return false;
        break;
      }
      const Descent entry = gate(static_cast<std::uint32_t>(slot), untested == 0);
      if (entry == Descent::kEndWalk) return false;
      if (entry == Descent::kSkip) break;
      const Node& node = nodes[slot];
      const bool eye_in_front = eye.in_front_of(tree, node.plane);
      const Slot second = second_child(slot, eye_in_front);
      tracer.visit(VisitEvent{static_cast<std::uint32_t>(slot), node.depth, eye_in_front, second == node.back});
      waiting.push({slot, second, untested, eye_in_front});
      slot = node.front ^ node.back ^ second;
    }
    if (waiting.empty()) return true;

    const detail::Waiting next = waiting.pop(find_waiting_ancestor);
    if (!detail::wants_more(visit, Step{next.node, next.eye_in_front})) return false;
    last_step = next.node;
    slot = next.second_child;
    untested = next.untested;
  }
}

}  // namespace partita
