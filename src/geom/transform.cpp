#include "partita/transform.h"

#include "geom/turns.h"
#include "partita/error.h"

namespace partita {
namespace {

/// Each face keeps its first corner, and so its fan.
void reverse_corners(Mesh& mesh) {
  const auto reverse = [&](auto& values) {
    for (std::size_t face = 0; face < mesh.face_count() && !values.empty(); ++face) {
      if (mesh.face(face).empty()) continue;
      std::reverse(values.begin() + mesh.face_starts[face] + 1, values.begin() + mesh.face_starts[face + 1]);
    }
  };
  reverse(mesh.corners);
  reverse(mesh.normals);
  reverse(mesh.texcoords);
  reverse(mesh.colors);
}

/// The inverse transpose, times the growth.
Transform cofactors_of(const Transform& by) { return {cross(by.y, by.z), cross(by.z, by.x), cross(by.x, by.y)}; }

/// Each array is empty or has as many entries as its count says.
template <class T>
void append_optional(std::vector<T>& values, std::size_t count, const std::vector<T>& more, std::size_t more_count,
                     T absent) {
  if (values.empty() && more.empty()) return;
  values.resize(count, absent);
  values.insert(values.end(), more.begin(), more.end());
  values.resize(count + more_count, absent);
}

void raise_indices(std::vector<std::uint32_t>& indices, std::size_t first, std::size_t by) {
  for (std::size_t i = first; i < indices.size(); ++i) {
    if (indices[i] != kNone) indices[i] += static_cast<std::uint32_t>(by);
  }
}

}  // namespace

Transform Transform::rotation(Vec3 axis, double degrees) {
  if (axis == Vec3{}) throw Error("the axis of the rotation has no length");
  const Vec3 unit = normalized(axis);
  const Vec2 turn = point_on_circle(degrees / 360);
  const auto turned = [&](Vec3 v) {
    const Vec3 along = unit * dot(unit, v);
    return along + (v - along) * turn.x + cross(unit, v) * turn.y;
  };
  return {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})};
}

Vec3 Transform::normal(Vec3 n) const {
  return normalized(cofactors_of(*this).direction(n)) * (growth() < 0 ? -1.0 : 1.0);
}

Box Transform::box(const Box& around) const {
  if (around.empty()) return around;
  const Vec3 middle = point(around.center());
  const Vec3 reach = Transform{absolute(x), absolute(y), absolute(z)}.direction(around.size() * 0.5);
  return {middle - reach, middle + reach};
}

Transform Transform::inverse() const {
  const Transform rows = cofactors_of(*this);
  const auto column = [&](int axis) { return Vec3{rows.x[axis], rows.y[axis], rows.z[axis]} * (1 / growth()); };
  Transform back{column(0), column(1), column(2)};
  back.shift = -back.direction(shift);
  return back;
}

Mesh transformed(Mesh mesh, const Transform& transform) {
  for (Vec3& position : mesh.positions) position = transform.point(position);
  for (Vec3f& normal : mesh.normals) normal = transform.normal(normal.as<double>()).as<float>();
  for (Light& light : mesh.lights) {
    light.position = transform.point(light.position);
    light.direction = normalized(transform.direction(light.direction.as<double>())).as<float>();
  }
  if (transform.growth() < 0) reverse_corners(mesh);
  return mesh;
}

Mesh turned_over(Mesh mesh) {
  reverse_corners(mesh);
  for (Vec3f& normal : mesh.normals) normal = -normal;
  return mesh;
}

void append(Mesh& mesh, const Mesh& more) {
  const std::size_t corners = mesh.corners.size();
  const std::size_t faces = mesh.face_count();
  if (std::max(corners + more.corners.size(), mesh.positions.size() + more.positions.size()) >= kNone) {
    throw Error("together the meshes have over 4 billion corners");
  }
  append_optional(mesh.normals, corners, more.normals, more.corners.size(), {});
  append_optional(mesh.texcoords, corners, more.texcoords, more.corners.size(), {});
  append_optional(mesh.colors, corners, more.colors, more.corners.size(), {});
  append_optional(mesh.face_materials, faces, more.face_materials, more.face_count(), kNone);
  append_optional(mesh.face_objects, faces, more.face_objects, more.face_count(), kNone);
  mesh.corners.insert(mesh.corners.end(), more.corners.begin(), more.corners.end());
  mesh.face_starts.insert(mesh.face_starts.end(), more.face_starts.begin() + 1, more.face_starts.end());
  raise_indices(mesh.face_materials, faces, mesh.materials.size());
  raise_indices(mesh.face_objects, faces, mesh.objects.size());
  raise_indices(mesh.corners, corners, mesh.positions.size());
  raise_indices(mesh.face_starts, faces + 1, corners);
  mesh.positions.insert(mesh.positions.end(), more.positions.begin(), more.positions.end());
  mesh.materials.insert(mesh.materials.end(), more.materials.begin(), more.materials.end());
  mesh.objects.insert(mesh.objects.end(), more.objects.begin(), more.objects.end());
  mesh.lights.insert(mesh.lights.end(), more.lights.begin(), more.lights.end());
}

}  // namespace partita
