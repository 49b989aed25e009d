// The fragments that something may meet as it moves along a line, nearest first.
#pragma once

#include <array>
#include <utility>

#include "partita/runtime/ray.h"

namespace partita::detail {

inline bool is_valid_point(Vec3 point) {
  const Vec3 size = absolute(point);
  return size.x <= kMaxCoordinate && size.y <= kMaxCoordinate && size.z <= kMaxCoordinate;
}

/// A vector as the tree has it: a 2D one has no z.
inline Vec3 in_plan(const TreeView& tree, Vec3 vector) {
  return {vector.x, vector.y, tree.info.dimensions == 2 ? 0 : vector.z};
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

inline bool may_touch(const Box& box, std::span<const Vec3f> corners) {
  Boxf own;
  for (const Vec3f corner : corners) own.add(corner);
  const Vec3 over = own.min.as<double>() - box.max;
  const Vec3 under = box.min - own.max.as<double>();
  return std::max({over.x, over.y, over.z, under.x, under.y, under.z}) <= 0;
}

/// Calls `visit(fragment index)` for all that come within `reach(normal)` of the line before `limit`, and some more.
/// The visitor may lower `limit`. The line is in local coordinates.
template <class Reach, class Visitor>
void walk_along(const TreeView& tree, Vec3 from, Vec3 motion, bool with_passable, const double& limit, Reach&& reach,
                Visitor&& visit) {
  struct Part {
    Slot slot;
    /// Those of the node that was crossed to get here.
    FragmentRun crossed;
    double enter;
    double leave;
  };
  constexpr Slot kNoSlot = std::numeric_limits<Slot>::max();
  // Past this many, the larger child waits. The rest then halves each time, so no depth overflows the stack.
  constexpr std::size_t kMostInOrder = 64;
  std::array<Part, kMostInOrder + 34> waiting;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 0;
  const Vec3 half = Vec3{reach({1, 0, 0}), reach({0, 1, 0}), reach({0, 0, 1})};
  const auto box_round = [&](Stretch stretch) {
    Box box;
    box.add(from + motion * stretch.enter);
    box.add(from + motion * stretch.leave);
    return Box{box.min - half, box.max + half}.grown(4 * tree.info.tolerance);
  };
  const auto box_near = [&](const Plane& plane, const Part& part) {
    Stretch stretch{part.enter, part.leave};
    const double thickness = reach(plane.normal) + 3 * tree.info.tolerance;
    stretch.keep_within(-thickness, thickness, plane.distance(from), dot(plane.normal, motion));
    return box_round(stretch);
  };
  Box near;
  const auto visit_run = [&](FragmentRun run, const Part& part) {
    const Vec3 start = from + motion * part.enter;
    const Vec3 end = from + motion * part.leave;
    PlaneRef last_plane = kNone;
    bool is_near = false;
    for (std::uint32_t index = run.first; index < run.end; ++index) {
      if (!with_passable && tree.is_passable(tree.fragments[index])) continue;
      if (const PlaneRef own = tree.fragments[index].plane / 2; own != std::exchange(last_plane, own)) {
        const Plane& plane = tree.planes[own];
        const auto [low, high] = std::minmax({plane.distance(start), plane.distance(end)});
        is_near = std::max(low, -high) <= reach(plane.normal) + 2 * tree.info.tolerance;
        if (is_near) near = box_near(plane, part);
      }
      if (is_near && may_touch(near, tree.vertices_of(tree.fragments[index]))) visit(index);
    }
  };

  for (Part part{tree.root(), {}, 0, 1};;) {
    while (!is_leaf(part.slot)) {
      const Node& node = tree.nodes[static_cast<std::size_t>(part.slot)];
      if (node.subtree_count == 0) break;
      const Plane& plane = tree.planes[node.plane / 2];
      const Slot above = node.plane % 2 == 0 ? node.front : node.back;
      const Slot below = node.plane % 2 == 0 ? node.back : node.front;
      const double height = plane.distance(from);
      const double rise = dot(plane.normal, motion);
      const double thickness = reach(plane.normal) + 2 * tree.info.tolerance;
      const double first = height + rise * part.enter;
      const double last = height + rise * part.leave;
      if (std::min(first, last) > thickness || std::max(first, last) < -thickness) {
        part.slot = first > 0 ? above : below;
        continue;
      }
      if (!tree.node_boxes.empty()) {
        const Box box = tree.node_boxes[static_cast<std::size_t>(part.slot)].as<double>();
        Stretch within{part.enter, part.leave};
        within.keep_within(Box{box.min - half, box.max + half}.grown(4 * tree.info.tolerance), from, motion);
        if (within.empty()) {
          part.slot = kNoSlot;
          break;
        }
      }
      Stretch touching{part.enter, part.leave};
      touching.keep_within(-thickness, thickness, height, rise);
      Part later{rise < 0 ? below : above, tree.fragments_at(part.slot), touching.enter, part.leave};
      part = {rise < 0 ? above : below, {}, part.enter, touching.leave};
      if (count >= kMostInOrder && tree.subtree_count(later.slot) < tree.subtree_count(part.slot)) {
        std::swap(part, later);
        visit_run(part.crossed, part);
      }
      waiting[count++] = later;
    }
    if (part.slot != kNoSlot) visit_run(tree.fragments_at(part.slot), part);
    do {
      if (count == 0) return;
      part = waiting[--count];
      if (part.enter <= limit) visit_run(part.crossed, part);
    } while (part.enter > limit);
    part.leave = std::min(part.leave, limit);
  }
}

/// Whether a point is in solid space, and not on its surface. It is in the input's coordinates.
bool is_buried(const TreeView& tree, Vec3 point) noexcept;

}  // namespace partita::detail
