// Which leaf holds a point, and whether it is solid.
#pragma once

#include <cstdint>

#include "partita/runtime/viewpoint.h"

namespace partita {

/// The leaf that holds `point`, given in the input's coordinates. On a plane counts as in front of it.
[[nodiscard]] std::uint32_t locate_leaf(const TreeView& tree, Vec3 point) noexcept;

/// Always false in a tree that is not of a solid kind. A point on the surface may be either.
[[nodiscard]] bool is_solid(const TreeView& tree, Vec3 point) noexcept;

}  // namespace partita
