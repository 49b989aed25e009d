// Which of the triangles that are cut can be filled as one.
#pragma once

#include "csg/soup.h"

namespace partita::csg {

struct Flats {
  /// For each triangle that was given.
  std::vector<std::uint32_t> of_triangle;
  std::vector<Vec3> normals;
};

/// Whether two triangles in one plane may be taken for parts of one face.
bool look_as_one(std::span<const Operand> operands, const Soup& soup, std::uint32_t a, std::uint32_t b,
                 bool merges_faces);

/// The triangles of a flat face are one flat. With `merges_faces`, so are neighbours that lie in one plane and look as
/// one face would. `triangles` are in order. `blur`, in grid steps, is what rounding the result will do anyway.
Flats find_flats(std::span<const Operand> operands, const Soup& soup, std::span<const std::uint32_t> triangles,
                 bool merges_faces, double blur);

}  // namespace partita::csg
