// Moving, turning, scaling and shearing.
#pragma once

#include "partita/mesh.h"

namespace partita {

/// Takes a point p to `x * p.x + y * p.y + z * p.z + shift`.
struct Transform {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};
  Vec3 shift{};

  /// Counter-clockwise, seen from the axis's tip. Quarter turns about x, y or z are exact. Throws `Error` for an axis
  /// of no length.
  static Transform rotation(Vec3 axis, double degrees);
  static constexpr Transform scaling(Vec3 by) { return {{by.x, 0, 0}, {0, by.y, 0}, {0, 0, by.z}}; }

  [[nodiscard]] constexpr Vec3 direction(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] constexpr Vec3 point(Vec3 p) const { return direction(p) + shift; }
  /// Of length 1, for a surface that had this normal.
  [[nodiscard]] Vec3 normal(Vec3 n) const;
  /// Around the image of a box.
  [[nodiscard]] Box box(const Box& around) const;
  /// The plane that it takes to `plane`.
  [[nodiscard]] constexpr Plane plane_before(const Plane& plane) const {
    return {{dot(plane.normal, x), dot(plane.normal, y), dot(plane.normal, z)}, plane.distance(shift)};
  }

  /// What volumes are multiplied by: negative if it mirrors, and 0 if it flattens.
  [[nodiscard]] constexpr double growth() const { return dot(cross(x, y), z); }
  /// It must not flatten.
  [[nodiscard]] Transform inverse() const;

  /// First `b`, then `a`.
  friend constexpr Transform operator*(const Transform& a, const Transform& b) {
    return {a.direction(b.x), a.direction(b.y), a.direction(b.z), a.point(b.shift)};
  }
  friend constexpr bool operator==(const Transform&, const Transform&) = default;
};

inline bool is_finite(const Transform& transform) {
  return is_finite(transform.x) && is_finite(transform.y) && is_finite(transform.z) && is_finite(transform.shift);
}

/// With its normals and lights. Faces that faced outwards still do after mirroring.
[[nodiscard]] Mesh transformed(Mesh mesh, const Transform& transform);

/// Makes each face's front its back.
[[nodiscard]] Mesh turned_over(Mesh mesh);

/// Adds the faces, materials, objects and lights of `more` after those of `mesh`. An optional array that only one of
/// them has is filled with what its absence means. Throws `Error` if that makes over 4 billion corners.
void append(Mesh& mesh, const Mesh& more);

}  // namespace partita
