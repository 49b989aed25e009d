// A result's faces as a mesh, with what their sources had.
#pragma once

#include "csg/faces.h"

namespace partita::csg {

/// With only the positions that it uses, and each face's source.
Mesh result_mesh(std::span<const Operand> operands, const Soup& soup, std::span<const Vec3> positions,
                 const Faces& faces, std::vector<FaceSource>& sources);

}  // namespace partita::csg
