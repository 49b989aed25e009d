// The fragments that something may meet as it moves along a line, from the box groups of an index.
#pragma once

#include <bit>

#include "along.h"
#include "floats4.h"

namespace partita::detail {

class BoxWalk {
 public:
  /// `half` is how far the mover sticks out along each axis. The line counts from `start` to 1.
  [[gnu::always_inline]] BoxWalk(const TreeView& tree, Vec3 from, Vec3 motion, Vec3 half, double start)
      : tree_(tree), stretch_{start, 1}, span_(span_of(motion) + 1e-200) {
    const Box whole = tree.info.box.as<double>();
    const double reach = span_of(whole.min) + span_of(whole.max) + span_of(half);
    const double rounding = 0x1p-20 * reach + 0x1p-50 * span_of(from);
    const Vec3 padding = half + Vec3{1, 1, 1} * (rounding + 4 * tree.info.tolerance);
    // Floats serve only near the model.
    if (span_of(from) > reach) stretch_.keep_within({whole.min - padding, whole.max + padding}, from, motion);
    const Vec3 entry = from + motion * std::min(stretch_.enter, 1.0);
    const Floats4 speed = magnitude(Floats4::of((motion * (1 / span_)).as<float>()));
    const auto slowness = std::bit_cast<std::array<float, 4>>(Floats4::all(1) / greater(speed, Floats4::all(1e-18F)));
    const auto along = [&](std::size_t i, double at, double pad, double way) {
      const double ahead = std::copysign(pad, way);
      return Axis{Floats4::all(static_cast<float>(at + ahead)), Floats4::all(static_cast<float>(at - ahead)),
                  Floats4::all(std::copysign(slowness[i], static_cast<float>(ahead))),
                  2 * i + (std::signbit(ahead) ? 1 : 0)};
    };
    axes_ = {along(0, entry.x, padding.x, motion.x), along(1, entry.y, padding.y, motion.y),
             along(2, entry.z, padding.z, motion.z)};
  }

  /// Calls `visit(fragment index)`, roughly nearest first, for all that it may touch before `limit`. The visitor may
  /// lower that, and ends the walk by making it negative.
  template <class Visitor>
  [[gnu::always_inline]] void walk(const double& limit, Visitor&& visit) const {
    if (stretch_.empty()) return;
    std::array<Way, (BoxGroup::kWidth - 1) * (BoxGroup::kDeepest + 1)> waiting;  // NOLINT(*-pro-type-member-init)
    std::size_t count = 0;
    float end = time_of(limit);
    for (std::int32_t link = 0;;) {
      if (link < 0) {
        visit(static_cast<std::uint32_t>(~link));
        if (limit < 0) return;
        end = time_of(limit);
      } else {
        const BoxGroup& group = tree_.index.boxes[static_cast<std::size_t>(link)];
        std::array<Floats4, 2> times{};
        if (std::uint32_t met = boxes_met(group, 0, end, times[0]) | boxes_met(group, 1, end, times[1]) << 4;
            met != 0) {
          const auto way_by = [&,
                               lanes = std::bit_cast<std::array<float, BoxGroup::kWidth>>(times)](std::uint32_t bits) {
            const auto lane = static_cast<std::size_t>(std::countr_zero(bits));
            fetch_target(group.links[lane]);
            return way_of(lanes[lane], group.links[lane]);
          };
          // Sorting the rest costs more than it saves.
          Way nearest = way_by(met);
          while ((met &= met - 1) != 0) {
            const Way way = way_by(met);
            const Way farther = way ^ nearest ^ std::min(way, nearest);
            nearest = std::min(way, nearest);
            waiting[count++] = farther;
          }
          link = static_cast<std::int32_t>(nearest);
          continue;
        }
      }
      do {
        if (count == 0) return;
      } while (waiting[--count] > way_of(end, -1));
      link = static_cast<std::int32_t>(waiting[count]);
    }
  }

 private:
  struct Axis {
    /// Where the mover's leading and trailing sides start.
    Floats4 lead;
    Floats4 trail;
    Floats4 slowness;
    /// The side of a box that it comes to first.
    std::size_t side;
  };

  /// A time over a link, so that they compare as their times do.
  using Way = std::uint64_t;

  static Way way_of(float time, std::int32_t link) {
    return Way{std::bit_cast<std::uint32_t>(time)} << 32 | static_cast<std::uint32_t>(link);
  }

  /// A time is the span that the mover has covered since the start of the stretch. It is never -0.
  [[nodiscard]] float time_of(double fraction) const {
    return static_cast<float>(std::max(0.0, std::min((fraction - stretch_.enter) * span_, 1e37)));
  }

  /// Most of a walk through a large model is spent waiting for memory.
  void fetch_target(std::int32_t link) const {
    const auto index = static_cast<std::size_t>(link < 0 ? ~link : link);
    const void* const target = link < 0 ? static_cast<const void*>(&tree_.fragments[index]) : &tree_.index.boxes[index];
    fetch_soon(target, sizeof(BoxGroup) / 64, link < 0 ? 0 : 64);
  }

  /// Of four in a group. Gives a bit for each, and when it enters them.
  std::uint32_t boxes_met(const BoxGroup& group, std::size_t four, float end, Floats4& enter) const {
    const auto entry = [&](const Axis& axis) {
      return (Floats4::at(group.sides[axis.side][four]) - axis.lead) * axis.slowness;
    };
    const auto exit = [&](const Axis& axis) {
      return (Floats4::at(group.sides[axis.side ^ 1][four]) - axis.trail) * axis.slowness;
    };
    enter = greater(greater(entry(axes_[0]), entry(axes_[1])), greater(entry(axes_[2]), Floats4::all(0)));
    return bits_not_over(enter,
                         lesser(lesser(exit(axes_[0]), exit(axes_[1])), lesser(exit(axes_[2]), Floats4::all(end))));
  }

  const TreeView& tree_;
  Stretch stretch_;
  double span_;
  std::array<Axis, 3> axes_;
};

/// As `Traveller::walk`, by the quickest means that the tree has.
template <class Reach, class Visitor>
[[gnu::always_inline]] inline void travel(const TreeView& tree, Vec3 from, Vec3 motion, const RayOptions& options,
                                          Reach reach, double start, const double& limit, Visitor&& visit) {
  if (tree.index.boxes.empty()) return Traveller(tree, from, motion, options, reach).walk(start, limit, visit);
  const Vec3 half{reach({1, 0, 0}), reach({0, 1, 0}), reach({0, 0, 1})};
  BoxWalk(tree, from, motion, half, start).walk(limit, [&](std::uint32_t index) {
    if (options.is_stopped_by(tree, tree.fragments[index])) visit(index);
  });
}

}  // namespace partita::detail
