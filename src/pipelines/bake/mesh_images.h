// A mesh's materials, with their images inside the scene.
#pragma once

#include "pipelines/bake/level.h"

namespace partita::baking {

/// An image that is missing, damaged, or neither PNG nor JPEG is left out, with a warning.
GlbScene materials_of(const Mesh& mesh, const Job& job);

/// For each face, which must have a material: whether nothing can be seen through it.
std::vector<bool> opaque_faces(const Mesh& mesh, std::span<const GlbMaterial> materials);

}  // namespace partita::baking
