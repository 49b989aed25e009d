// A polygon mesh as plain arrays: what the readers give, and what the builder and the writers take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "partita/runtime/lightmap_records.h"
#include "partita/runtime/records.h"

namespace partita {

struct Material {
  std::string name{};
  Color color{0.8F, 0.8F, 0.8F, 1};
  Vec3f emissive{};
  /// The colour image: a path relative to the mesh's file, or a "data:" URI for one that was embedded.
  std::string texture{};
  bool double_sided = false;
  /// For the image. The colour's own alpha blends, unless this is kMask.
  AlphaMode alpha_mode = AlphaMode::kUnstated;
  float alpha_cutoff = 0.5F;

  friend bool operator==(const Material&, const Material&) = default;
};

/// Faces are counter-clockwise seen from the front. They may be concave; one that is not flat means the fan of
/// triangles from its first corner. An optional array is empty or complete.
struct Mesh {
  std::vector<Vec3> positions;
  /// Each face's corners in turn, as indices into `positions`.
  std::vector<std::uint32_t> corners;
  /// Where each face starts in `corners`, and then where the last one ends.
  std::vector<std::uint32_t> face_starts{0};

  std::vector<Vec3f> normals;    ///< Optional, one a corner. Zero where the face gave none.
  std::vector<Vec2f> texcoords;  ///< Optional, one a corner; v runs upwards, as in OBJ.
  std::vector<Color> colors;     ///< Optional, one a corner; multiplies the material's colour.

  std::vector<std::uint32_t> face_materials;  ///< Optional, one a face: an index into `materials`, or kNone.
  std::vector<std::uint32_t> face_objects;    ///< Optional, one a face: an index into `objects`, or kNone.
  std::vector<Material> materials;
  std::vector<std::string> objects;
  std::vector<Light> lights{};

  [[nodiscard]] std::size_t face_count() const { return face_starts.size() - 1; }

  [[nodiscard]] std::span<const std::uint32_t> face(std::size_t index) const {
    return std::span(corners).subspan(face_starts[index], face_starts[index + 1] - face_starts[index]);
  }

  /// These two give kNone for a face that has none.
  [[nodiscard]] std::uint32_t material_of(std::size_t face) const {
    return face_materials.empty() ? kNone : face_materials[face];
  }
  [[nodiscard]] std::uint32_t object_of(std::size_t face) const {
    return face_objects.empty() ? kNone : face_objects[face];
  }

  [[nodiscard]] bool is_double_sided(std::size_t face) const {
    return material_of(face) != kNone && materials[material_of(face)].double_sided;
  }

  /// Makes a face of the corners appended since the last one.
  void end_face() { face_starts.push_back(static_cast<std::uint32_t>(corners.size())); }

  /// Appends a face with positions of its own.
  void add_face(std::initializer_list<Vec3> points) {
    for (const Vec3& point : points) {
      corners.push_back(static_cast<std::uint32_t>(positions.size()));
      positions.push_back(point);
    }
    end_face();
  }
};

/// The most corners that one face may have.
inline constexpr std::size_t kMaxFaceCorners = 65535;

/// Throws `Error`, naming the face or position, if an index is out of range, a number is not finite, a face has too
/// many corners or an array has the wrong length.
void validate(const Mesh& mesh);

/// The same surface as triangles that use the mesh's own corners. Faces of no area are left out.
[[nodiscard]] Mesh triangulate(const Mesh& mesh);

}  // namespace partita
