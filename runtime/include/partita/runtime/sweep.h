// Moving a box, a sphere or a capsule until it meets a face (docs/collision.md). Nothing here allocates or recurses.
#pragma once

#include "partita/runtime/body.h"
#include "partita/runtime/ray.h"

namespace partita {

/// Moves the body's centre along `path`, and gives the first contact, which is exact at edges and corners. A body that
/// only touches a face may slide along it or leave it. One that starts in solid space, or across a face, is
/// `kStartSolid`. Passable faces stop it only as `options` says.
[[nodiscard]] Hit sweep(const TreeView& tree, const Body& body, const Ray& path,
                        const RayOptions& options = {}) noexcept;

}  // namespace partita
