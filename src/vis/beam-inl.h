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
inline constexpr std::array<std::int32_t, 8> kNextLane = {1, 2, 3, 4, 5, 6, 7, 0};
inline constexpr std::array<std::int32_t, 8> kLaneBefore = {7, 0, 1, 2, 3, 4, 5, 6};

/// A convex polygon in a frame's coordinates.
struct Outline {
  Lanes8 x, y;
  std::uint32_t size;

  static HWY_INLINE Outline of_whole(const Frame& frame) { return {frame.x, frame.y, frame.corner_count}; }

  /// Corner k lies between directions k and k + 1.
  static HWY_INLINE Outline of_region(const Frame& frame, const Lanes8& region) {
    const Lanes8 next = picked(region, kNextLane);
    return {(picked(frame.direction_y, kNextLane) * region - frame.direction_y * next) * frame.cosecant,
            (frame.direction_x * next - picked(frame.direction_x, kNextLane) * region) * frame.cosecant, 8};
  }

  [[nodiscard]] HWY_INLINE Lanes8 region(const Frame& frame) const {
    const auto reach = [&](std::size_t i) HWY_ATTR { return frame.direction_x * x[i] + frame.direction_y * y[i]; };
    return greater(greater(greater(reach(0), reach(1)), greater(reach(2), reach(3))),
                   greater(greater(reach(4), reach(5)), greater(reach(6), reach(7))));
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

  const Frame& frame;
  Vec3f center;
  Vec3f onward;
};

/// Sixteen planes that have all of a beam in front of them, past its second portal.
class Separators {
 public:
  /// Sets eight: each is hinged on one side of a region of `hinge`, and touches `other`, the beam's other region.
  /// `kFirst` is 0 if the hinge is the source, and else 8.
  template <std::size_t kFirst>
  HWY_INLINE void set(const Gate& hinge, const Lanes8& region, const Outline& outline, const LaneVectors<8>& other) {
    constexpr float kSign = kFirst == 0 ? 1 : -1;
    const Frame& frame = hinge.frame;
    const Vec3f toward = hinge.onward * kSign;
    const Lanes8 x = hinge.along(frame.right, other);
    const Lanes8 y = hinge.along(frame.up, other);
    const Lanes8 height = hinge.along(toward, other);

    // The least slope, outwards over height, to any corner.
    const Lanes8 inverse = where_over(height, kGraze, all_lanes<8>(1) / greater(height, kGraze), 0.0F);
    const Lanes8 x_slope = x * inverse;
    const Lanes8 y_slope = y * inverse;
    const auto slope_to = [&](std::size_t i) HWY_ATTR {
      return frame.direction_x * x_slope[i] + frame.direction_y * y_slope[i] - region * inverse[i];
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
          clearance = lesser(clearance, frame.direction_x * (x[i] + (x[next] - x[i]) * share) +
                                            frame.direction_y * (y[i] + (y[next] - y[i]) * share));
        };
        if (std::abs(height[i]) <= kGraze) note(0);
        if (crosses) note(height[i] / (height[i] - height[next]));
      }
      slope = where_over(clearance - region, -kGraze, slope, -kSteepest);
    }

    const Lanes8 scale = all_lanes<8>(kSign) / greater(magnitude(slope), 1.0F);
    const Lanes8 flat = where_over(slope, -kSteepest, scale, 0.0F);
    const Lanes8 tilt = where_over(slope, -kSteepest, slope * scale, -kSign);
    const Lanes8 right = frame.direction_x * flat;
    const Lanes8 up = frame.direction_y * flat;
    const LaneVectors<8> normals{right * frame.right.x + up * frame.up.x - tilt * toward.x,
                                 right * frame.right.y + up * frame.up.y - tilt * toward.y,
                                 right * frame.right.z + up * frame.up.z - tilt * toward.z};
    put<kFirst>(normals_.x, normals.x);
    put<kFirst>(normals_.y, normals.y);
    put<kFirst>(normals_.z, normals.z);
    put<kFirst>(offsets_, normals.dot(hinge.center) + region * flat);

    // A side of no length adds nothing to its neighbours, and would cost a cut.
    const Lanes8 side = (outline.y - picked(outline.y, kLaneBefore)) * frame.direction_x -
                        (outline.x - picked(outline.x, kLaneBefore)) * frame.direction_y;
    useful_ = (kFirst == 0 ? 0 : useful_) | bits_over(side, 4 * kGraze) << kFirst;
  }

  /// The planes as lines of a portal's frame.
  struct Lines {
    Lanes<16> x, y, offset;
    /// A bit for each that cuts the portal.
    std::uint32_t cutting;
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

  LaneVectors<16> normals_;
  Lanes<16> offsets_;
  std::uint32_t useful_;
};

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
