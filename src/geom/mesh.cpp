#include "partita/mesh.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geom/face_splitter.h"
#include "geom/mesh_box.h"
#include "partita/error.h"
#include "partita/runtime/lightmap.h"

namespace partita {
namespace {

template <class T, class IsGood>
void require_each(const std::vector<T>& values, std::string_view name, std::string_view cause, IsGood is_good) {
  const auto bad = std::ranges::find_if_not(values, is_good);
  if (bad != values.end()) throw Error({}, fmt::format("{}[{}]", name, bad - values.begin()), std::string(cause));
}

template <class T, class IsGood>
void require_optional(const std::vector<T>& values, std::size_t full_size, std::string_view name,
                      std::string_view cause, IsGood is_good) {
  if (!values.empty() && values.size() != full_size) {
    throw Error({}, std::string(name), fmt::format("it has {} entries, not {} or none", values.size(), full_size));
  }
  require_each(values, name, cause, is_good);
}

void validate_faces(const Mesh& mesh) {
  if (mesh.face_starts.empty() || mesh.face_starts.front() != 0 || mesh.face_starts.back() != mesh.corners.size() ||
      !std::ranges::is_sorted(mesh.face_starts)) {
    throw Error({}, "face_starts", "it must rise from 0 to the number of corners");
  }
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const auto fault = [&](std::string cause) { return Error({}, fmt::format("face {}", face), std::move(cause)); };
    if (mesh.face(face).size() > kMaxFaceCorners) throw fault(fmt::format("it has over {} corners", kMaxFaceCorners));
    for (const std::uint32_t index : mesh.face(face)) {
      if (index >= mesh.positions.size()) {
        throw fault(fmt::format("it uses position {}, but there are only {}", index, mesh.positions.size()));
      }
    }
  }
}

template <class T>
std::vector<T> gather(const std::vector<T>& values, const std::vector<std::uint32_t>& indices) {
  std::vector<T> gathered;
  if (values.empty()) return gathered;
  gathered.reserve(indices.size());
  for (const std::uint32_t index : indices) gathered.push_back(values[index]);
  return gathered;
}

}  // namespace

void validate(const Mesh& mesh) {
  constexpr std::string_view kNotFinite = "a number is not finite";
  const auto finite_color = [](const Color& c) { return is_finite(Vec3f{c.r, c.g, c.b}) && std::isfinite(c.a); };
  const auto index_below = [](std::size_t count) {
    return [count](std::uint32_t index) { return index == kNone || index < count; };
  };
  validate_faces(mesh);
  const std::size_t corners = mesh.corners.size();
  require_each(mesh.positions, "positions", kNotFinite, is_finite<double>);
  require_optional(mesh.normals, corners, "normals", kNotFinite, is_finite<float>);
  require_optional(mesh.texcoords, corners, "texcoords", kNotFinite, [](Vec2f t) {
    return is_finite(Vec3f{t.x, t.y});
  });
  require_optional(mesh.colors, corners, "colors", kNotFinite, finite_color);
  require_each(mesh.materials, "materials", kNotFinite,
               [&](const Material& material) { return finite_color(material.color) && is_finite(material.emissive); });
  require_each(mesh.lights, "lights", "its kind is unknown, or a number is not finite",
               [](const Light& light) { return is_sound(light); });
  require_optional(mesh.face_materials, mesh.face_count(), "face_materials", "there is no such material",
                   index_below(mesh.materials.size()));
  require_optional(mesh.face_objects, mesh.face_count(), "face_objects", "there is no such object",
                   index_below(mesh.objects.size()));
}

Box box_of(const Mesh& mesh) {
  Box box;
  for (const std::uint32_t position : mesh.corners) box.add(mesh.positions[position]);
  return box;
}

Mesh triangulate(const Mesh& mesh) {
  validate(mesh);
  const Grid grid(box_of(mesh));
  FaceSplitter splitter(mesh, grid, {.allowed = false});
  std::vector<std::uint32_t> corners;
  std::vector<std::uint32_t> faces;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const auto add = [&](std::span<const std::uint32_t> triangle) {
      corners.insert(corners.end(), triangle.begin(), triangle.end());
      faces.push_back(static_cast<std::uint32_t>(face));
    };
    const auto at = [&](std::size_t corner) { return mesh.positions[mesh.face(face)[corner]]; };
    const std::uint32_t first = mesh.face_starts[face];
    // A triangle that is too thin for the grid still closes its surface.
    if (mesh.face(face).size() != 3) {
      splitter.split(face, [&](const FacePiece& piece) { add(piece.corners); });
    } else if (cross(at(1) - at(0), at(2) - at(0)) != Vec3{}) {
      add(std::array{first, first + 1, first + 2});
    }
  }

  Mesh result{mesh.positions,
              gather(mesh.corners, corners),
              std::vector<std::uint32_t>(faces.size() + 1),
              gather(mesh.normals, corners),
              gather(mesh.texcoords, corners),
              gather(mesh.colors, corners),
              gather(mesh.face_materials, faces),
              gather(mesh.face_objects, faces),
              mesh.materials,
              mesh.objects,
              mesh.lights};
  for (std::size_t i = 0; i <= faces.size(); ++i) result.face_starts[i] = static_cast<std::uint32_t>(3 * i);
  return result;
}

}  // namespace partita
