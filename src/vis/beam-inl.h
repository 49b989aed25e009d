// The geometry of a beam: the lines that pass through a region of one portal and then a region of another.
#if defined(PARTITA_VIS_BEAM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PARTITA_VIS_BEAM_INL_H
#undef PARTITA_VIS_BEAM_INL_H
#else
#define PARTITA_VIS_BEAM_INL_H
#endif

#include <bit>

#include "vis/clip_rules.h"
#include "vis/frames.h"
#include "vis/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

inline constexpr float kGraze = FrameGraph::kGraze;
inline constexpr float kShortestSide = 4 * kGraze;
inline constexpr std::array<std::int32_t, 8> kNextLane = {1, 2, 3, 4, 5, 6, 7, 0};
inline constexpr std::array<std::int32_t, 8> kLaneBefore = {7, 0, 1, 2, 3, 4, 5, 6};

/// A convex polygon in a frame's coordinates.
struct Outline {
  Lanes8 x, y;
  std::uint32_t size;

  static HWY_INLINE Outline of_whole(const Frame& frame) { return {frame.x, frame.y, frame.corner_count}; }

  [[nodiscard]] HWY_INLINE Lanes8 reach_along(const Lanes8& direction_x, const Lanes8& direction_y) const {
    const auto reach = [&](std::size_t i) HWY_ATTR { return direction_x * x[i] + direction_y * y[i]; };
    return greater(greater(greater(reach(0), reach(1)), greater(reach(2), reach(3))),
                   greater(greater(reach(4), reach(5)), greater(reach(6), reach(7))));
  }
  [[nodiscard]] HWY_INLINE Lanes8 region(const Frame& frame) const {
    return reach_along(frame.direction_x, frame.direction_y);
  }

  /// Keeps the part where `heights`, one for each corner, are positive. Returns whether any is over a graze. It has no
  /// branch, so that several can be under way at once.
  HWY_INLINE bool clip(const Lanes8& heights, const ClipRules& rules) {
    const ClipRule& rule = rules.find(size, bits_over(heights, -kGraze));
    const Lanes8 near = picked(heights, rule.from);
    const Lanes8 share = greater(near, 0.0F) / greater(near - picked(heights, rule.to), kGraze);
    const auto moved = [&](const Lanes8& values) HWY_ATTR {
      const Lanes8 start = picked(values, rule.from);
      return start + (picked(values, rule.to) - start) * share;
    };
    x = moved(x);
    y = moved(y);
    size = rule.size;
    return bits_over(heights, kGraze) != 0;
  }
};

/// The part of a portal that a beam goes through: an outline, and eight lines that it lies behind.
struct Window {
  Outline outline;
  Lanes8 direction_x, direction_y, reach;
  /// A bit for each line that has a side of the outline on it. The others add nothing, and would each cost a cut.
  std::uint32_t sides;

  static HWY_INLINE Window of_region(const Frame& frame, const Lanes8& region) {
    // Corner k lies between directions k and k + 1.
    const Lanes8 next = picked(region, kNextLane);
    const Lanes8 x = (picked(frame.direction_y, kNextLane) * region - frame.direction_y * next) * frame.cosecant;
    const Lanes8 y = (frame.direction_x * next - picked(frame.direction_x, kNextLane) * region) * frame.cosecant;
    const Lanes8 side =
        (y - picked(y, kLaneBefore)) * frame.direction_x - (x - picked(x, kLaneBefore)) * frame.direction_y;
    return {{x, y, 8}, frame.direction_x, frame.direction_y, region, bits_over(side, kShortestSide)};
  }

  static HWY_INLINE Window of_outline(const Frame& frame, const Outline& outline) {
    const Lanes8 out_x = picked(outline.y, kNextLane) - outline.y;
    const Lanes8 out_y = outline.x - picked(outline.x, kNextLane);
    const Lanes8 side = square_root(out_x * out_x + out_y * out_y);
    const Lanes8 inverse = all_lanes<8>(1) / greater(side, kShortestSide);
    const Lanes8 x = where_over(side, kShortestSide, out_x * inverse, frame.direction_x);
    const Lanes8 y = where_over(side, kShortestSide, out_y * inverse, frame.direction_y);
    return {outline, x, y, outline.reach_along(x, y), bits_over(side, kShortestSide)};
  }
};

/// A portal as a beam passes it. Places are taken from the source's centre.
struct Gate {
  HWY_INLINE Gate(const FrameGraph& graph, Passage passage, Vec3f origin)
      : frame(graph.frame(passage)),
        center(frame.center - origin),
        onward(frame.normal * (passage % 2 == 0 ? 1.0F : -1.0F)) {}

  [[nodiscard]] HWY_INLINE LaneVectors<8> in_space(const Outline& outline) const {
    return {outline.x * frame.right.x + outline.y * frame.up.x + center.x,
            outline.x * frame.right.y + outline.y * frame.up.y + center.y,
            outline.x * frame.right.z + outline.y * frame.up.z + center.z};
  }
  /// How far each point lies along `axis` from the centre.
  [[nodiscard]] HWY_INLINE Lanes8 along(Vec3f axis, const LaneVectors<8>& points) const {
    return points.dot(axis) - dot(axis, center);
  }

  [[nodiscard]] HWY_INLINE Lanes8 heights_of(const LaneVectors<8>& points) const { return along(onward, points); }
  /// Lines can come this way only from behind it.
  [[nodiscard]] HWY_INLINE bool has_behind(const LaneVectors<8>& points) const {
    return bits_not_over(heights_of(points), -kGraze) != 0;
  }

  const Frame& frame;
  Vec3f center;
  Vec3f onward;
};

/// Sixteen planes that have all of a beam in front of them, past its second portal.
class Separators {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  HWY_INLINE Separators(const Gate& first, const Window& in_first, const Gate& second, const Window& in_second) {
    set<0>(first, in_first, second.in_space(in_second.outline));
    set<8>(second, in_second, first.in_space(in_first.outline));
  }

  /// The planes as lines of a portal's frame.
  struct Lines {
    Lanes<16> x, y, offset;
    /// A bit for each that cuts the portal.
    std::uint32_t cutting;

    /// Keeps the part of an outline in the portal that is in front of them all. Returns whether there is any.
    HWY_INLINE bool clip(Outline& outline, const ClipRules& rules) const {
      bool is_left = true;
      for (std::uint32_t rest = cutting; rest != 0; rest &= rest - 1) {
        const auto line = static_cast<std::size_t>(std::countr_zero(rest));
        is_left &= outline.clip(outline.x * x[line] + (outline.y * y[line] + offset[line]), rules);
      }
      return is_left;
    }
  };

  /// Returns false if one of the planes has all the portal behind it.
  HWY_INLINE bool meet(const Gate& gate, Lines& lines) const {
    const Frame& frame = gate.frame;
    const Lanes<16> x = normals_.dot(frame.right);
    const Lanes<16> y = normals_.dot(frame.up);
    const Lanes<16> offset = normals_.dot(gate.center) - offsets_;
    Lanes<16> low = x * frame.x[0] + y * frame.y[0];
    Lanes<16> high = low;
    const auto add = [&](std::size_t i) HWY_ATTR {
      const Lanes<16> height = x * frame.x[i] + y * frame.y[i];
      low = lesser(low, height);
      high = greater(high, height);
    };
    for (std::size_t i = 1; i < 8; ++i) add(i);
    lines.x = x;
    lines.y = y;
    lines.offset = offset;
    lines.cutting = bits_not_over(low + offset, -kGraze) & useful_;
    return bits_not_over(high + offset, kGraze) == 0;
  }

 private:
  static constexpr float kSteepest = 0x1p24F;

  template <std::size_t kFirst>
  static HWY_INLINE void put(Lanes<16>& all, const Lanes8& half) {
    const hn::CappedTag<float, 8> tag;
    for (std::size_t i = 0; i < 8; i += hn::Lanes(tag)) hn::Store(vector_at(tag, half, i), tag, &all[kFirst + i]);
  }

  /// Sets eight: each is hinged on one side of a window in `hinge`, and touches `other`, the beam's other window.
  /// `kFirst` is 0 if the hinge is the source, and else 8.
  template <std::size_t kFirst>
  HWY_INLINE void set(const Gate& hinge, const Window& window, const LaneVectors<8>& other) {
    constexpr float kSign = kFirst == 0 ? 1 : -1;
    const Frame& frame = hinge.frame;
    const Lanes8& region = window.reach;
    const Vec3f toward = hinge.onward * kSign;
    const Lanes8 x = hinge.along(frame.right, other);
    const Lanes8 y = hinge.along(frame.up, other);
    const Lanes8 height = hinge.along(toward, other);

    // The least slope, outwards over height, to any corner.
    const Lanes8 inverse = where_over(height, kGraze, all_lanes<8>(1) / greater(height, kGraze), 0.0F);
    const Lanes8 x_slope = x * inverse;
    const Lanes8 y_slope = y * inverse;
    const auto slope_to = [&](std::size_t i) HWY_ATTR {
      return window.direction_x * x_slope[i] + window.direction_y * y_slope[i] - region * inverse[i];
    };
    Lanes8 slope = all_lanes<8>(kSteepest);
    if (bits_not_over(height, kGraze) == 0) {
      slope = lesser(lesser(lesser(slope_to(0), slope_to(1)), lesser(slope_to(2), slope_to(3))),
                     lesser(lesser(slope_to(4), slope_to(5)), lesser(slope_to(6), slope_to(7))));
    } else {
      // Where the other region meets the hinge's plane, it must be outside the hinge. Else only that plane bounds.
      Lanes8 clearance = slope;
      for (std::size_t i = 0; i < 8; ++i) {
        const std::size_t next = (i + 1) % 8;
        if (height[i] > kGraze) slope = lesser(slope, slope_to(i));
        const bool crosses = std::min(height[i], height[next]) < -kGraze && std::max(height[i], height[next]) > kGraze;
        const auto note = [&](float share) HWY_ATTR {
          clearance = lesser(clearance, window.direction_x * (x[i] + (x[next] - x[i]) * share) +
                                            window.direction_y * (y[i] + (y[next] - y[i]) * share));
        };
        if (std::abs(height[i]) <= kGraze) note(0);
        if (crosses) note(height[i] / (height[i] - height[next]));
      }
      slope = where_over(clearance - region, -kGraze, slope, -kSteepest);
    }

    const Lanes8 scale = all_lanes<8>(kSign) / greater(magnitude(slope), 1.0F);
    const Lanes8 flat = where_over(slope, -kSteepest, scale, 0.0F);
    const Lanes8 tilt = where_over(slope, -kSteepest, slope * scale, -kSign);
    const Lanes8 right = window.direction_x * flat;
    const Lanes8 up = window.direction_y * flat;
    const LaneVectors<8> normals{right * frame.right.x + up * frame.up.x - tilt * toward.x,
                                 right * frame.right.y + up * frame.up.y - tilt * toward.y,
                                 right * frame.right.z + up * frame.up.z - tilt * toward.z};
    put<kFirst>(normals_.x, normals.x);
    put<kFirst>(normals_.y, normals.y);
    put<kFirst>(normals_.z, normals.z);
    put<kFirst>(offsets_, normals.dot(hinge.center) + region * flat);
    useful_ = (kFirst == 0 ? 0 : useful_) | window.sides << kFirst;
  }

  LaneVectors<16> normals_;
  Lanes<16> offsets_;
  std::uint32_t useful_;
};

/// Cuts the exits of a cell down to what a beam reaches of them. Keeps its scratch memory between beams.
class ExitCutter {
 public:
  using Exit = FrameGraph::Exit;
  struct Reached {
    Outline outline;
    Exit exit;
  };

  explicit ExitCutter(const FrameGraph& graph)
      : graph_(graph), lines_(graph.most_exits() + 1), reached_(lines_.size()) {}

  [[nodiscard]] const ClipRules& rules() const { return rules_; }

  /// For the cell that the source opens into. One portal bounds no beam, so all that is ahead of it is reached.
  HWY_INLINE std::span<const Reached> ahead_of(const Gate& source, std::span<const Exit> exits) {
    const LaneVectors<8> from = source.in_space(Outline::of_whole(source.frame));
    std::size_t count = 0;
    for (const Exit exit : exits) {
      const Gate gate(graph_, exit.passage, source.frame.center);
      Outline outline = Outline::of_whole(gate.frame);
      if (gate.has_behind(from) && outline.clip(source.heights_of(gate.in_space(outline)), rules_))
        reached_[count++] = {outline, exit};
    }
    return {reached_.data(), count};
  }

  /// Each step is a loop with no branch on the geometry, so that the processor can overlap the exits' work.
  HWY_INLINE std::span<const Reached> beyond(const Gate& source, const Window& in_source, const Gate& pass,
                                             const Window& in_pass, std::span<Exit> exits) {
    const Separators separators(source, in_source, pass, in_pass);
    const LaneVectors<8> from = source.in_space(in_source.outline);
    std::size_t met = 0;
    for (const Exit exit : exits) {
      const Gate gate(graph_, exit.passage, source.frame.center);
      bool is_met = separators.meet(gate, lines_[met]);
      is_met &= gate.has_behind(from);
      if (!graph_.cells_are_convex())
        is_met &= bits_over(pass.heights_of(gate.in_space(Outline::of_whole(gate.frame))), kGraze) != 0;
      exits[met] = exit;
      met += is_met ? 1U : 0U;
    }
    std::size_t count = 0;
    for (std::size_t i = 0; i < met; ++i) {
      Outline outline = Outline::of_whole(graph_.frame(exits[i].passage));
      const bool is_left = lines_[i].clip(outline, rules_);
      reached_[count] = {outline, exits[i]};
      count += is_left ? 1U : 0U;
    }
    return {reached_.data(), count};
  }

 private:
  const FrameGraph& graph_;
  ClipRules rules_;
  std::vector<Separators::Lines> lines_;
  std::vector<Reached> reached_;
};

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
