// What the few digits of a file have done to an operand. rounding.h has what they will do to a result.
#pragma once

#include "geom/grid.h"
#include "partita/solid.h"

namespace partita::csg {

/// In grid steps: what the rounding of an operand's numbers can have done to it.
struct Blur {
  Blur(const Mesh& mesh, const Grid& grid);

  /// The widest that it can have opened.
  double crack;
  /// The thickest that it can have turned over.
  double skin;
};

/// An operand from a file of floats has 10.1000004 where one from text has 10.1, and their faces are meant to be flush.
/// Returns each operand's positions with such coordinates made equal, or none if it needs no change.
std::vector<std::vector<Vec3>> matched_to_floats(std::span<const Operand> operands, double size);

}  // namespace partita::csg
