// One list from three: the fixed fragments, the moving ones and the overlays.
#pragma once

#include "scene/items.h"

namespace partita::scene {

/// Throws `Error` for a number that is not finite, or a direction of no length.
void require_sound(const View& view);

/// One mesh in the root's coordinates. A mesh that is outside `frustum` gives only its materials, so that they keep
/// their numbers.
[[nodiscard]] Mesh join_meshes(std::span<const PlacedMesh> meshes, std::span<const Plane> frustum,
                               std::vector<SceneLayer::Part>& parts);

/// `frame` has its transform, its fixed layer and, in the root's coordinates, its overlays.
void fill_frame(SceneFrame& frame, const View& view, std::span<const PlacedMesh> moving, const Context& context);

}  // namespace partita::scene
