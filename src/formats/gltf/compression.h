// The two ways that glTF geometry is compressed.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "formats/gltf/document.h"

namespace partita {

inline constexpr const char* kDraco = "KHR_draco_mesh_compression";
inline constexpr const char* kMeshopt = "EXT_meshopt_compression";

/// Decodes into new buffers of `document`, and points the views and accessors of `root` at them.
void decompress(GltfDocument& document, nlohmann::json& root);

}  // namespace partita
