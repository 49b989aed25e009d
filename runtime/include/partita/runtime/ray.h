// What a straight line meets, in any kind of tree (docs/collision.md). Nothing here allocates or recurses.
#pragma once

#include <cstdint>
#include <span>

#include "partita/runtime/tree_view.h"

namespace partita {

/// A query with a coordinate that is larger than this, or is not a number, is invalid.
inline constexpr double kMaxCoordinate = 1e30;

inline bool is_valid_point(Vec3 point) {
  const Vec3 size = absolute(point);
  return size.x <= kMaxCoordinate && size.y <= kMaxCoordinate && size.z <= kMaxCoordinate;
}

/// In the input's coordinates. A 2D tree ignores z.
struct Ray {
  Vec3 from;
  Vec3 to;
};

enum class HitKind : std::uint32_t {
  kMiss,
  kHit,
  kStartSolid,  ///< The fraction is 0, and there is no normal or fragment.
  kInvalid,     ///< The same.
};

/// Converts to true unless the way is clear.
struct Hit {
  HitKind kind = HitKind::kMiss;
  std::uint32_t fragment = kNone;
  double fraction = 1;
  /// Of length 1, and against the motion: it is the reverse of the face's own if that is met from behind.
  Vec3 normal{};

  explicit operator bool() const { return kind != HitKind::kMiss; }
  /// Where the ray, or the centre of a body, stops.
  [[nodiscard]] Vec3 point_on(const Ray& ray) const { return ray.from + (ray.to - ray.from) * fraction; }
};

/// Which passable faces stop a ray or a body. With any, an index's clearings are not used.
struct RayOptions {
  /// All of them: doors, windows and other faces that bound no solid.
  bool hits_passable = false;
  /// Those of these objects, such as the doors that are closed.
  std::span<const std::uint32_t> blocking_objects{};

  [[nodiscard]] bool adds_faces_to(const TreeView& tree) const {
    return (hits_passable || !blocking_objects.empty()) && !tree.passable.empty();
  }
  [[nodiscard]] bool is_stopped_by(const TreeView& tree, const Fragment& fragment) const {
    return !tree.is_passable(fragment) || hits_passable ||
           std::ranges::find(blocking_objects, tree.face_of(fragment).object) != blocking_objects.end();
  }
};

/// The nearest face, from either side. Touching an edge is a hit; lying along a face, ending on one or leaving one is
/// not.
[[nodiscard]] Hit cast_ray(const TreeView& tree, const Ray& ray, const RayOptions& options = {}) noexcept;

/// The same against one fragment alone, passable or not. It never starts in solid.
[[nodiscard]] Hit cast_ray_at(const TreeView& tree, std::uint32_t fragment, const Ray& ray) noexcept;

/// Whether `cast_ray` gives anything but a miss. It stops at the first face that it finds.
[[nodiscard]] bool is_blocked(const TreeView& tree, const Ray& ray, const RayOptions& options = {}) noexcept;

/// `cast_ray` and `is_blocked` for many. The results must have room for them all.
void cast_rays(const TreeView& tree, std::span<const Ray> rays, std::span<Hit> hits,
               const RayOptions& options = {}) noexcept;
void find_blocked(const TreeView& tree, std::span<const Ray> rays, std::span<bool> blocked,
                  const RayOptions& options = {}) noexcept;

}  // namespace partita
