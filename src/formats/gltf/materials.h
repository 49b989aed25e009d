// glTF's materials as ours.
#pragma once

#include <string>
#include <vector>

#include "formats/gltf/document.h"
#include "partita/context.h"
#include "partita/mesh.h"

namespace partita {

/// What a material says about the attributes of the primitives that use it.
struct GltfSurface {
  bool blends = false;
  std::string texcoord_attribute = "TEXCOORD_0";
  Vec2 u_axis{1, 0};
  Vec2 v_axis{0, 1};
  Vec2 offset{};
};

struct GltfMaterials {
  std::vector<Material> materials;
  std::vector<GltfSurface> surfaces;
};

[[nodiscard]] GltfMaterials read_materials(const GltfDocument& document, const Context& context);

}  // namespace partita
