// Where a glTF scene puts its meshes.
#pragma once

#include <array>
#include <vector>

#include "formats/gltf/document.h"
#include "partita/runtime/math.h"

namespace partita {

struct GltfTransform {
  std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 origin{};

  [[nodiscard]] Vec3 direction(Vec3 v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
  [[nodiscard]] Vec3 point(Vec3 v) const { return direction(v) + origin; }
  [[nodiscard]] bool mirrors() const { return dot(axes[0], cross(axes[1], axes[2])) < 0; }

  /// The inverse transpose, times a positive number.
  [[nodiscard]] GltfTransform for_normals() const {
    const double sign = mirrors() ? -1 : 1;
    return {{cross(axes[1], axes[2]) * sign, cross(axes[2], axes[0]) * sign, cross(axes[0], axes[1]) * sign}};
  }

  friend GltfTransform operator*(const GltfTransform& a, const GltfTransform& b) {
    return {{a.direction(b.axes[0]), a.direction(b.axes[1]), a.direction(b.axes[2])}, a.point(b.origin)};
  }
};

struct GltfInstance {
  const tinygltf::Mesh* mesh;
  int node;  ///< -1 in a file of meshes with no nodes.
  GltfTransform transform;
};

/// The meshes of the default scene, in the file's order. Its lights are added to `lights`.
[[nodiscard]] std::vector<GltfInstance> scene_instances(const GltfDocument& document, std::vector<Light>& lights);

}  // namespace partita
