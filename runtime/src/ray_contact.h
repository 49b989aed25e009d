// One ray against one fragment: a quick test in floats, and for close calls one that leaves no crack between faces.
#pragma once

#include <optional>

#include "along.h"
#include "floats4.h"

namespace partita::detail {

/// Looks along a line, which is then a point. Faces that share an edge agree on which side of it that point is.
class LineOfSight {
 public:
  LineOfSight(Vec3 from, Vec3 motion, double reach) : from_(from), motion_(motion), reach_(reach) {
    const Vec3 aside = dominant_axis(motion) == 2 ? Vec3{1, 0, 0} : Vec3{0, 0, 1};
    right_ = normalized(cross(motion, aside));
    up_ = normalized(cross(right_, motion));
    ahead_ = motion * (1 / dot(motion, motion));
  }

  /// The fraction at which it passes through the polygon, or by an edge within reach. `at_plane` is that for its plane.
  [[nodiscard]] std::optional<double> meets(const Obstacle& polygon, double at_plane) const {
    bool is_inside = false;
    std::optional<double> met;
    Vec3 left{-Box::kFar, 0, 0};
    Vec3 right{Box::kFar, 0, 0};
    Vec3 a = seen(polygon.corners.back());
    for (const Vec3f corner : polygon.corners) {
      const Vec3 b = seen(corner);
      const Vec2 start{a.x, a.y};
      const Vec2 edge{b.x - a.x, b.y - a.y};
      if ((a.y > 0) != (b.y > 0)) {
        const bool is_right = crosses_positive_x(start, {b.x, b.y});
        is_inside = is_inside != is_right;
        (is_right ? right : left) = a + (b - a) * (a.y / (a.y - b.y));
      }
      if (const double turn = cross(start, edge); turn * turn <= reach_ * reach_ * dot(edge, edge)) {
        const double share = edge == Vec2{} ? 0 : std::clamp(-dot(start, edge) / dot(edge, edge), 0.0, 1.0);
        if (length(start + edge * share) <= reach_) met = a.z + (b.z - a.z) * share;
      }
      a = b;
    }
    if (is_inside && right.x > left.x)
      met = left.z + (right.z - left.z) * std::clamp(left.x / (left.x - right.x), 0.0, 1.0);
    // The plane is more exact than the corners, but a line that grazes it may cross it far from the polygon.
    if (met &&
        (std::abs(*met - at_plane) * length(motion_) <= 2 * reach_ || polygon.is_under(from_ + motion_ * at_plane)))
      return at_plane;
    return met;
  }

 private:
  /// With the fraction for its z.
  [[nodiscard]] Vec3 seen(Vec3f corner) const {
    const Vec3 offset = corner.as<double>() - from_;
    return {dot(offset, right_), dot(offset, up_), dot(offset, ahead_)};
  }

  Vec3 from_;
  Vec3 motion_;
  double reach_;
  Vec3 right_;
  Vec3 up_;
  Vec3 ahead_;
};

enum class Placing : std::uint8_t { kOutside, kInside, kCloseCall };

/// Shears space so that a line is a point (Woop, Benthin and Wald 2013), in floats and with a margin.
class RoughSight {
 public:
  RoughSight(const TreeView& tree, Vec3 from, Vec3 motion) {
    const int depth = dominant_axis(motion);
    const double per_depth = 1 / motion[depth];
    const auto across = [&](int axis) {
      const double slope = motion[axis] * per_depth;
      return Across{Floats4::all(static_cast<float>(slope)),
                    Floats4::all(static_cast<float>(from[axis] - slope * from[depth])), axis};
    };
    right_ = across(depth == 0 ? 1 : 0);
    up_ = across(depth == 2 ? 1 : 2);
    depth_ = depth;
    const Box whole = tree.info.box.as<double>();
    const double rounding = 0x1p-21 * (span_of(whole.min) + span_of(whole.max)) + 0x1p-49 * span_of(from);
    doubt_ = Floats4::all(static_cast<float>(6 * tree.info.tolerance + rounding));
  }

  /// Where the line goes by a convex polygon, which is taken four corners at a time.
  [[nodiscard]] Placing placing_in(std::span<const Vec3f> corners) const {
    if (corners.size() < 3) return Placing::kCloseCall;
    for (std::size_t i = 1;; i += 2) {
      const bool is_triangle = i + 2 == corners.size();
      const Placing placing =
          placing_in({corners.data(), &corners[i], &corners[i + 1], &corners[i + 2 - (is_triangle ? 1 : 0)]},
                     is_triangle ? 0b1011 : 0b1111);
      if (placing != Placing::kOutside || i + 3 >= corners.size()) return placing;
    }
  }

 private:
  struct Across {
    Floats4 slope;
    Floats4 offset;
    int axis;
  };

  /// `edges` has a bit for each that has any length.
  [[nodiscard]] Placing placing_in(std::array<const Vec3f*, 4> corners, std::uint32_t edges) const {
    const auto along = [&](int axis) {
      return Floats4::of((*corners[0])[axis], (*corners[1])[axis], (*corners[2])[axis], (*corners[3])[axis]);
    };
    const Floats4 depth = along(depth_);
    const Floats4 x = (along(right_.axis) - right_.offset) - depth * right_.slope;
    const Floats4 y = (along(up_.axis) - up_.offset) - depth * up_.slope;
    const Floats4 turn = x * rotated(y) - y * rotated(x);
    const Floats4 own_reach = magnitude(x) + magnitude(y) + doubt_;
    const Floats4 reach = own_reach + rotated(own_reach);
    // The square is infinite if a product was, and the last term covers those that are too small.
    const Floats4 error = reach * doubt_ + (reach * reach * Floats4::all(0x1p-22F) + Floats4::all(1e-37F));
    const std::uint32_t sure = bits_not_over(Floats4::all(0), magnitude(turn) - error) & edges;
    const std::uint32_t backwards = sign_bits(turn) & sure;
    if (backwards != 0 && backwards != sure) return Placing::kOutside;
    return sure == edges ? Placing::kInside : Placing::kCloseCall;
  }

  Across right_;
  Across up_;
  int depth_;
  Floats4 doubt_;
};

/// Returns false if a line does not go from one side of a plane to the other. On the surface of a solid is outside it.
inline bool crosses(double first, double last, double tolerance, bool bounds_solid) {
  if (last < -tolerance) return first > (bounds_solid ? -tolerance : tolerance);
  return last > tolerance && first < -tolerance;
}

class RayContact {
 public:
  /// In the tree's coordinates.
  RayContact(const TreeView& tree, Vec3 from, Vec3 motion)
      : tree_(tree), from_(from), motion_(motion), sight_(tree, from, motion) {}

  [[nodiscard, gnu::always_inline]] Hit with(std::uint32_t index) const {
    const Fragment& fragment = tree_.fragments[index];
    const Plane& stored = tree_.planes[fragment.plane / 2];
    fetch_soon(&stored);
    const Placing placing = sight_.placing_in(tree_.vertices_of(fragment));
    if (placing == Placing::kOutside) return {};
    const double tolerance = tree_.info.tolerance;
    const double sign = 1 - 2 * static_cast<int>(fragment.plane % 2);
    const Plane plane{stored.normal * sign, stored.offset * sign};
    const double height = plane.distance(from_);
    const double fall = -dot(plane.normal, motion_);
    if (!crosses(height, height - fall, tolerance, is_solid_kind(tree_.info.kind) && !tree_.is_passable(fragment)))
      return {};
    const std::optional<double> met = placing == Placing::kInside
                                          ? height / fall
                                          : judge_close_call({tree_.vertices_of(fragment), plane}, height / fall);
    if (!met || *met > 1 || (*met < 0 && *met * length(motion_) < -2 * tolerance)) return {};
    return {HitKind::kHit, index, std::max(*met, 0.0), plane.normal * std::copysign(1.0, fall) + Vec3{}};
  }

 private:
  [[nodiscard, gnu::noinline]] std::optional<double> judge_close_call(Obstacle polygon, double at_plane) const {
    return LineOfSight(from_, motion_, tree_.info.tolerance).meets(polygon, at_plane);
  }

  const TreeView& tree_;
  Vec3 from_;
  Vec3 motion_;
  RoughSight sight_;
};

}  // namespace partita::detail
