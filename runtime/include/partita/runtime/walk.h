// Fragments in drawing order. Nothing here allocates or recurses.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>

#include "partita/runtime/steps.h"

namespace partita {
namespace detail {

inline constexpr std::uint32_t kSmallSubtree = 1024;

/// Lists a node tree's fragments at and below `node` back to front, and returns how many. It reads the nodes in storage
/// order and hardly branches, which is several times faster than stepping through them.
std::uint32_t order_small_subtree(const TreeView& tree, const View& view, const Viewpoint& eye, std::uint32_t node,
                                  std::span<std::uint32_t, kSmallSubtree> order) noexcept;

template <class Visitor>
bool visit_run(std::uint32_t first, std::uint32_t count, bool reversed, Visitor&& visit) {
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!wants_more(visit, reversed ? first + count - 1 - i : first + i)) return false;
  }
  return true;
}

template <class Visitor>
bool visit_node(const View& view, const Node& node, bool eye_in_front, Visitor& visit) {
  const auto visit_list = [&](bool same) {
    if (view.cull_back_faces && same != eye_in_front) return true;
    return visit_run(node.first_fragment + (same ? 0 : node.same_count), same ? node.same_count : node.opposite_count,
                     view.front_to_back, visit);
  };
  const bool same_first = (view.facing_last && eye_in_front) == view.front_to_back;
  return visit_list(same_first) && visit_list(!same_first);
}

/// A leaf's fragments bound a convex space. Those on its far side come first; within a side none hides another.
template <class Visitor>
bool visit_leaf(const TreeView& tree, const View& view, const Viewpoint& eye, const Leaf& leaf, Visitor& visit) {
  const auto visit_side = [&](bool far_side) {
    return visit_run(leaf.first_fragment, leaf.fragment_count(), view.front_to_back, [&](std::uint32_t fragment) {
      const bool faces_eye = eye.in_front_of(tree, tree.fragments[fragment].plane);
      const bool inward = fragment - leaf.first_fragment < leaf.inward_count;
      const bool skipped = (faces_eye == inward) != far_side || (view.cull_back_faces && !faces_eye);
      return skipped || wants_more(visit, fragment);
    });
  };
  return visit_side(!view.front_to_back) && visit_side(view.front_to_back);
}

}  // namespace detail

/// Calls `visit(fragment index)` in drawing order, for any kind of tree. Front to back is the exact reverse of back
/// to front. A visitor that returns false ends the walk, and the walk then returns false.
template <class Visitor, class Tracer = NoWalkTracer, class Gate = OpenGate>
bool walk(const TreeView& tree, const View& view, Visitor&& visit, Tracer&& tracer = {}, Gate&& gate = {}) {
  const Viewpoint eye = view.viewpoint(tree);
  const bool leaves_hold_fragments = is_leaf_kind(tree.info.kind);
  std::uint32_t painted_steps = 0;
  const auto visit_step = [&](Step step) {
    std::uint32_t painted = 0;
    const auto paint = [&](std::uint32_t fragment) {
      ++painted;
      return detail::wants_more(visit, fragment);
    };
    bool more = true;
    if (!is_leaf(step.slot)) {
      more = detail::visit_node(view, tree.nodes[static_cast<std::size_t>(step.slot)], step.eye_in_front, paint);
    } else if (leaves_hold_fragments) {
      more = detail::visit_leaf(tree, view, eye, tree.leaves[leaf_of(step.slot)], paint);
    }
    if (painted > 0) tracer.paint(PaintEvent{step.slot, ++painted_steps, painted});
    return more;
  };
  const auto take_small_subtrees_whole = [&](std::uint32_t node, bool inside_frustum) {
    const Descent entry = gate(node, inside_frustum);
    constexpr bool kTraced = !std::is_same_v<std::remove_cvref_t<Tracer>, NoWalkTracer>;
    constexpr bool kGated = !std::is_same_v<std::remove_cvref_t<Gate>, OpenGate>;
    if (kTraced || kGated || !inside_frustum || leaves_hold_fragments ||
        tree.nodes[node].subtree_count > detail::kSmallSubtree) {
      return entry;
    }
    std::array<std::uint32_t, detail::kSmallSubtree> order;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const std::uint32_t count = detail::order_small_subtree(tree, view, eye, node, order);
    const auto visit_place = [&](std::uint32_t place) { return detail::wants_more(visit, order[place]); };
    return detail::visit_run(0, count, view.front_to_back, visit_place) ? Descent::kSkip : Descent::kEndWalk;
  };
  return walk_steps(tree, view, visit_step, tracer, take_small_subtrees_whole);
}

/// Writes each fragment's place in the back-to-front order, 0 for the farthest. The view's culling and
/// `front_to_back` do not count. `ranks` must have an entry for every fragment.
void rank_fragments(const TreeView& tree, const View& view, std::span<std::uint32_t> ranks) noexcept;

}  // namespace partita
