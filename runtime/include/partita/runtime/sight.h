// All that one eye may see and hear, given which doors are closed. Nothing here allocates or recurses.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "partita/runtime/visibility.h"
#include "partita/runtime/walk.h"

namespace partita {

/// Make one each frame for a camera, or each tick for a client. It errs only by seeing too much. With no visibility in
/// the tree, an eye in solid space or far outside, an orthographic view or too little scratch, it sees everything.
class Sight {
 public:
  [[nodiscard]] static std::size_t scratch_size(const TreeView& tree) noexcept;

  /// `tree` and `scratch` must outlive this. The view's frustum, if it has one, is narrowed through each open door.
  Sight(const TreeView& tree, const View& view, std::span<std::uint64_t> scratch,
        std::span<const std::uint32_t> closed_doors = {}) noexcept;

  [[nodiscard]] bool sees_everything() const noexcept { return eye_area_ == kNone; }

  /// Whether anything may be drawn at or below a node or a leaf. The view's own frustum is left to the walk.
  [[nodiscard]] bool sees_slot(Slot slot) const noexcept {
    if (sees_everything()) return true;
    return tree_->visibility.has_own_cells() ? has_marked_fragment(slot) : is_marked(mark_of(slot));
  }

  /// Whether a fragment may be drawn, given that the node or leaf that holds it may.
  [[nodiscard]] bool keeps_fragment(std::uint32_t fragment) const noexcept {
    return sees_everything() || !tree_->visibility.has_own_cells() || is_marked(fragment);
  }

  /// Whether any face of a cluster may be seen. Culling it by the view's own frustum is left to the caller.
  [[nodiscard]] bool sees_cluster(std::uint32_t cluster) const noexcept;

  /// For entities, in the input's coordinates. Only the frustum rules out one that is wholly in solid space.
  [[nodiscard]] bool sees(Vec3 point) const noexcept { return sees(Box{point, point}); }
  [[nodiscard]] bool sees(const Box& box) const noexcept;
  [[nodiscard]] bool hears(Vec3 point) const noexcept { return hears(Box{point, point}); }
  [[nodiscard]] bool hears(const Box& box) const noexcept;

  /// Whether a chain of open doors leads from the eye to an area.
  [[nodiscard]] bool reaches(std::uint32_t area) const noexcept;
  /// Whether such a chain is also in view.
  [[nodiscard]] bool sees_area(std::uint32_t area) const noexcept;
  /// Planes through the eye that face inwards, round the doors through which an area is seen. Those that are not
  /// needed are zero, which culls nothing.
  [[nodiscard]] std::array<Plane, 4> frustum_into(std::uint32_t area) const noexcept;

 private:
  /// Upper limits on the slopes right, left, up and down, seen from the eye.
  using Window = std::array<double, 4>;

  [[nodiscard]] std::size_t mark_of(Slot slot) const noexcept {
    return is_leaf(slot) ? tree_->nodes.size() + leaf_of(slot) : static_cast<std::size_t>(slot);
  }

  [[nodiscard]] bool is_marked(std::size_t mark) const noexcept { return (marks_[mark / 64] >> mark % 64 & 1) != 0; }
  [[nodiscard]] bool has_marked_fragment(Slot slot) const noexcept;

  void choose_axes(std::span<const Plane> frustum);
  [[nodiscard]] Window window_of(std::uint32_t area) const;
  [[nodiscard]] Window window_round(const DoorwayRecord& doorway) const;
  [[nodiscard]] Vec3 inward_normal(const Window& window, std::size_t side) const;
  [[nodiscard]] bool shows(std::uint32_t area, const Box& local) const;
  void flood(std::span<const std::uint64_t> closed);
  [[nodiscard]] bool shows_cell(std::uint32_t column) const;
  void mark_cell(std::uint32_t column);

  template <class Test>
  [[nodiscard]] bool touches_leaf(const Box& local, std::span<const std::uint64_t> row, Test passes_in_area) const;

  const TreeView* tree_;
  Vec3 eye_;
  std::uint32_t eye_area_ = kNone;
  Frustum frustum_;
  /// The planes of `frustum_` that pass through the eye. A doorway nearer than the near plane still lets sight by.
  Frustum::Mask sides_ = 0;
  Vec3 ahead_;  // Zero if nothing is narrowed.
  Vec3 right_;
  Vec3 up_;
  std::span<std::uint64_t> seen_;
  std::span<std::uint64_t> heard_;
  std::span<std::uint64_t> shown_;  // The cells of `seen_` that the doors leave in view.
  std::span<std::uint64_t> marks_;  // Nodes and then leaves; or fragments, if the cells are not the leaves.
  std::span<std::uint64_t> areas_;
};

namespace detail {

template <class Gate>
auto gate_by_sight(const Sight& sight, Gate& gate) {
  return [&](std::uint32_t node, bool inside_frustum) {
    return sight.sees_slot(static_cast<Slot>(node)) ? gate(node, inside_frustum) : Descent::kSkip;
  };
}

}  // namespace detail

/// Calls `visit(cluster index)`, in rising order, for each cluster that may be seen.
template <class Visitor>
void for_each_visible_cluster(const TreeView& tree, const Sight& sight, Visitor&& visit) {
  for (std::uint32_t cluster = 0; cluster < cluster_count(tree); ++cluster) {
    if (sight.sees_cluster(cluster)) visit(cluster);
  }
}

/// As `walk_steps`, for the empty leaves that may be seen: calls `visit(leaf index)` in drawing order. The frustum is
/// tested against the bounds of a leaf's fragments. Cells from occluders say nothing of leaves, so then sight rules
/// out none.
template <class Visitor, class Gate = OpenGate>
bool walk_leaves(const TreeView& tree, const View& view, const Sight& sight, Visitor&& visit, Gate&& gate = {}) {
  const bool knows_leaves = !tree.visibility.has_own_cells();
  const auto visit_step = [&](Step step) {
    if (!is_leaf(step.slot)) return true;
    const bool is_seen =
        knows_leaves ? sight.sees_slot(step.slot) : tree.leaves.empty() || !tree.leaves[leaf_of(step.slot)].solid();
    return !is_seen || detail::wants_more(visit, leaf_of(step.slot));
  };
  if (!knows_leaves) return walk_steps(tree, view, visit_step, NoWalkTracer{}, gate);
  return walk_steps(tree, view, visit_step, NoWalkTracer{}, detail::gate_by_sight(sight, gate));
}

/// As `walk`, less the fragments that cannot be seen.
template <class Visitor, class Gate = OpenGate>
bool walk_visible(const TreeView& tree, const View& view, const Sight& sight, Visitor&& visit, Gate&& gate = {}) {
  if (sight.sees_everything()) return walk(tree, view, visit, NoWalkTracer{}, gate);
  if (tree.visibility.has_own_cells()) {
    const auto visit_kept = [&](std::uint32_t fragment) {
      return !sight.keeps_fragment(fragment) || detail::wants_more(visit, fragment);
    };
    return walk(tree, view, visit_kept, NoWalkTracer{}, detail::gate_by_sight(sight, gate));
  }
  const Viewpoint eye = view.viewpoint(tree);
  const auto visit_fragments = [&](std::uint32_t leaf) {
    return detail::visit_leaf(tree, view, eye, tree.leaves[leaf], visit);
  };
  return walk_leaves(tree, view, sight, visit_fragments, gate);
}

}  // namespace partita
