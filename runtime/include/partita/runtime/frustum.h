// View frustums, and conservative tests of bounds against them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "partita/runtime/math.h"

namespace partita {

/// The planes of a perspective view, facing inwards: near, left, right, bottom, top.
/// `up` must not be parallel to `forward`; `vertical_fov` is in radians; `aspect` is width over height.
std::array<Plane, 5> perspective_frustum(Vec3 eye, Vec3 forward, Vec3 up, double vertical_fov, double aspect,
                                         double near_distance) noexcept;

/// The space in front of all of a set of planes.
class Frustum {
 public:
  static constexpr std::size_t kMaxPlanes = 16;

  /// A bit for each plane that still needs testing. Bounds wholly in front of a plane clear its bit for all they hold.
  using Mask = std::uint32_t;

  /// Bounds are given relative to `origin`. Planes past kMaxPlanes are left out, which only culls less.
  explicit Frustum(std::span<const Plane> planes, Vec3 origin = {}) noexcept;

  [[nodiscard]] Mask all_planes() const noexcept { return (Mask{1} << count_) - 1; }

  /// False only if no point of the bounds is in the frustum.
  [[nodiscard]] bool may_touch(const Boxf& box, Mask& untested) const noexcept;
  [[nodiscard]] bool may_touch(const Spheref& sphere, Mask& untested) const noexcept;

 private:
  template <class Reach>
  bool may_touch(Vec3 center, Reach reach_along, Mask& untested) const noexcept;

  std::array<Plane, kMaxPlanes> planes_;
  std::size_t count_;
};

}  // namespace partita
