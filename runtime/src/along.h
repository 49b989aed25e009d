// The fragments that something may meet as it moves along a line, nearest first.
#pragma once

#include <array>
#include <utility>

#include "contact.h"

namespace partita::detail {

/// A vector as the tree has it: a 2D one has no z.
inline Vec3 in_plan(const TreeView& tree, Vec3 vector) {
  return {vector.x, vector.y, tree.info.dimensions == 2 ? 0 : vector.z};
}

/// The sizes of the coordinates, added up: at least the length, and quicker to find.
template <class T>
T span_of(Vector3<T> vector) {
  return std::abs(vector.x) + std::abs(vector.y) + std::abs(vector.z);
}

/// A part of a line, as fractions of it.
struct Stretch {
  double enter = 0;
  double leave = 1;

  [[nodiscard]] bool empty() const { return !(enter <= leave); }

  /// Keeps where `start + speed * fraction` is from `low` to `high`.
  void keep_within(double low, double high, double start, double speed) {
    if (speed == 0) {
      if (start < low || start > high) leave = -1;
      return;
    }
    const double inverse = 1 / speed;
    enter = std::max(enter, ((speed > 0 ? low : high) - start) * inverse);
    leave = std::min(leave, ((speed > 0 ? high : low) - start) * inverse);
  }
  void keep_within(const Box& box, Vec3 from, Vec3 motion) {
    for (int axis = 0; axis < 3; ++axis) keep_within(box.min[axis], box.max[axis], from[axis], motion[axis]);
  }
};

/// What a `Traveller` reports, each with the stretch of the line that has got there.
struct NoTravelTracer {
  /// It keeps to one side of a node's plane.
  void pass(Slot /*node*/, Stretch /*stretch*/, bool /*is_in_front*/) const {}
  /// It touches the plane, so both sides are to be searched.
  void cross(Slot /*node*/, Stretch /*stretch*/, bool /*front_first*/) const {}
  /// It is clear of all that is at and below a node.
  void miss(Slot /*node*/, Stretch /*stretch*/) const {}
  /// The fragments of a node or a leaf are next.
  void search(Slot /*slot*/, Stretch /*stretch*/) const {}
  /// It has come down to a leaf.
  void arrive(Slot /*leaf*/, Stretch /*stretch*/) const {}
  /// It is stopped before it gets to a side that was put off.
  void drop(Slot /*slot*/, Stretch /*stretch*/) const {}
};

/// Something that moves along a line, in local coordinates. `reach(normal)` is how far it sticks out.
template <class Reach>
class Traveller {
 public:
  Traveller(const TreeView& tree, Vec3 from, Vec3 motion, const RayOptions& options, Reach reach)
      : tree_(tree),
        from_(from),
        motion_(motion),
        options_(options),
        reach_(reach),
        half_(Vec3{reach({1, 0, 0}), reach({0, 1, 0}), reach({0, 0, 1})} + Vec3{4, 4, 4} * tree.info.tolerance) {
    for (int axis = 0; axis < 3; ++axis) inverse_[axis] = 1 / (motion[axis] == 0 ? 1e-200 : motion[axis]);
  }

  /// Calls `visit(fragment index)` for all that it may touch from `start` to `limit`, which the visitor may lower.
  template <class Visitor, class Tracer = NoTravelTracer>
  void walk(double start, const double& limit, Visitor&& visit, Tracer tracer = {}) const {
    struct Part {
      Slot slot;
      /// The node that was crossed to get here.
      Slot crossed;
      double enter;
      double leave;
    };
    // Past this many, the larger child waits. The rest then halves each time, so no depth overflows the stack.
    constexpr std::size_t kMostInOrder = 64;
    std::array<Part, kMostInOrder + 34> waiting;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::size_t count = 0;
    const bool nodes_hold_fragments = !is_leaf_kind(tree_.info.kind);
    const auto visit_at = [&](Slot slot, const Part& part) {
      tracer.search(slot, {part.enter, part.leave});
      visit_run(slot, {part.enter, part.leave}, visit);
    };
    for (Part part{tree_.root(), kNoParent, start, limit};;) {
      Stretch touching;
      bool is_falling = false;
      while (descend(part.slot, {part.enter, part.leave}, touching, is_falling, tracer)) {
        const Node& node = tree_.nodes[static_cast<std::size_t>(part.slot)];
        Part later{is_falling ? node.back : node.front, part.slot, touching.enter, part.leave};
        part = {is_falling ? node.front : node.back, kNoParent, part.enter, touching.leave};
        if (count >= kMostInOrder && tree_.subtree_count(later.slot) < tree_.subtree_count(part.slot)) {
          std::swap(part, later);
          visit_at(part.crossed, part);
        }
        waiting[count++] = later;
      }
      if (is_leaf(part.slot)) tracer.arrive(part.slot, {part.enter, part.leave});
      if (is_leaf(part.slot) && !nodes_hold_fragments) visit_at(part.slot, part);
      do {
        if (count == 0) return;
        part = waiting[--count];
        if (nodes_hold_fragments && part.crossed != kNoParent && part.enter <= limit) visit_at(part.crossed, part);
        if (part.enter > limit) tracer.drop(part.slot, {part.enter, part.leave});
      } while (part.enter > limit);
      part.leave = std::min(part.leave, limit);
    }
  }

 private:
  /// Goes down to a node whose plane it touches, and says when and which way. Returns false if there is none to search.
  template <class Tracer>
  bool descend(Slot& slot, Stretch stretch, Stretch& touching, bool& is_falling, Tracer tracer) const {
    const Vec3 middle = from_ + motion_ * ((stretch.enter + stretch.leave) / 2);
    const double duration = (stretch.leave - stretch.enter) / 2;
    // Halves of a very long line are rounded by more than the tolerance.
    const double tolerance = 2 * tree_.info.tolerance + 0x1p-50 * span_of(middle);
    while (!is_leaf(slot)) {
      const Node& node = tree_.nodes[static_cast<std::size_t>(slot)];
      const Plane& plane = tree_.planes[node.plane / 2];
      const bool is_flipped = node.plane % 2 != 0;
      const double height = plane.distance(middle);
      const double rise = dot(plane.normal, motion_);
      const double thickness = reach_(plane.normal) + tolerance;
      if (std::abs(height) > thickness + std::abs(rise) * duration) {
        tracer.pass(slot, stretch, (height > 0) != is_flipped);
        slot = (height > 0) != is_flipped ? node.front : node.back;
        continue;
      }
      if (node.subtree_count == 0 || misses(tree_.node_boxes, static_cast<std::size_t>(slot), stretch)) {
        tracer.miss(slot, stretch);
        return false;
      }
      touching = stretch;
      const double own = reach_(plane.normal) + 2 * tree_.info.tolerance;
      touching.keep_within(-own, own, plane.distance(from_), rise);
      touching = {std::min(touching.enter, stretch.leave), std::max(touching.leave, stretch.enter)};
      if (rise == 0) touching = stretch;
      is_falling = (rise < 0) != is_flipped;
      tracer.cross(slot, stretch, is_falling);
      return true;
    }
    return false;
  }

  [[nodiscard]] bool misses(std::span<const Boxf> boxes, std::size_t index, Stretch stretch) const {
    return !boxes.empty() && misses(boxes[index], stretch);
  }

  [[nodiscard]] bool misses(const Boxf& box, Stretch stretch) const {
    const auto keep = [&](int axis) {
      const double first = (box.min[axis] - half_[axis] - from_[axis]) * inverse_[axis];
      const double last = (box.max[axis] + half_[axis] - from_[axis]) * inverse_[axis];
      stretch = {std::max(stretch.enter, std::min(first, last)), std::min(stretch.leave, std::max(first, last))};
    };
    keep(0);
    keep(1);
    keep(2);
    return stretch.empty();
  }

  template <class Visitor>
  void visit_run(Slot slot, Stretch stretch, Visitor& visit) const {
    const FragmentRun run = tree_.fragments_at(slot);
    if (run.first == run.end || (is_leaf(slot) && misses(tree_.leaf_boxes, leaf_of(slot), stretch))) return;
    for (std::uint32_t index = run.first; index < run.end; ++index) {
      const Fragment& fragment = tree_.fragments[index];
      if (!options_.is_stopped_by(tree_, fragment)) continue;
      if (!misses(box_round(tree_.vertices_of(fragment)), stretch)) visit(index);
    }
  }

  const TreeView& tree_;
  Vec3 from_;
  Vec3 motion_;
  Vec3 inverse_;
  const RayOptions& options_;
  Reach reach_;
  Vec3 half_;
};

/// Whether a point is in solid space, and not on its surface. It is in the input's coordinates.
bool is_buried(const TreeView& tree, Vec3 point) noexcept;

}  // namespace partita::detail
