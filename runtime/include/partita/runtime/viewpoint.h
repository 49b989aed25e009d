// The one rule for which side of a plane a point or an eye is on.
#pragma once

#include "partita/runtime/tree_view.h"

namespace partita {

/// A point in a tree's local space, or a point infinitely far away. On a plane counts as in front of it.
class Viewpoint {
 public:
  /// `point` is snapped to the tree's grid as the input was, so one given at a corner, or on an axis-aligned face,
  /// stays there.
  static Viewpoint at(const TreeView& tree, Vec3 point) noexcept {
    const double step = tree.info.step;
    const double shifter = step * 0x1.8p52;  // A sum this large keeps no bit below the step.
    const Vec3 shift{shifter, shifter, shifter};
    return {(tree.to_local(point) + shift) - shift, 1, step * 0x1p-22};
  }

  /// The eye of an orthographic camera that looks along `direction`.
  static Viewpoint looking_along(Vec3 direction) noexcept { return {-direction, 0, length(direction) * 0x1p-50}; }

  [[nodiscard]] bool in_front_of(const TreeView& tree, PlaneRef ref) const noexcept {
    const Plane& plane = tree.planes[ref / 2];
    const double distance = dot(plane.normal, local_) + plane.offset * weight_;
    const double sign = 1 - 2 * static_cast<int>(ref % 2);
    return distance * sign >= -rounding_;
  }

 private:
  Viewpoint(Vec3 local, double weight, double rounding) : local_(local), weight_(weight), rounding_(rounding) {}

  Vec3 local_;
  double weight_;
  double rounding_;  // What normalising a plane can have added to a distance of exactly 0.
};

}  // namespace partita
