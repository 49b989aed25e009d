// Where a glTF scene puts its meshes.
#pragma once

#include <vector>

#include "formats/gltf/document.h"
#include "partita/transform.h"

namespace partita {

struct GltfInstance {
  const tinygltf::Mesh* mesh;
  int node;  ///< -1 in a file of meshes with no nodes.
  Transform transform;
};

/// The meshes of the default scene, in the file's order. Its lights are added to `lights`.
[[nodiscard]] std::vector<GltfInstance> scene_instances(const GltfDocument& document, std::vector<Light>& lights);

}  // namespace partita
