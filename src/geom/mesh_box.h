// The extent of a mesh.
#pragma once

#include "partita/mesh.h"

namespace partita {

/// The box around the positions that faces use.
[[nodiscard]] Box box_of(const Mesh& mesh);

}  // namespace partita
