// A mesh's materials, with their images inside the scene.
#pragma once

#include "pipelines/bake/level.h"
#include "pipelines/bake/shells.h"

namespace partita::baking {

/// An image that is missing, damaged, or neither PNG nor JPEG is left out, with a warning. Unless its material is said
/// to be opaque, it may have had holes, and so is a mask. Paths start in the folder of `input`.
GlbScene materials_of(const Mesh& mesh, const std::filesystem::path& input, const Context& context);

/// For each face, which must have a material.
std::vector<Clarity> clarity_of_faces(const Mesh& mesh, std::span<const GlbMaterial> materials);

}  // namespace partita::baking
