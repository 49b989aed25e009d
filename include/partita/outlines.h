// Exact Booleans of polygons, and sections of solids (docs/csg.md#in-2d).
#pragma once

#include "partita/solid.h"

namespace partita {

/// Closed loops. A point is inside where they wind round it a positive number of times, so one that is
/// counter-clockwise adds, and a clockwise one makes a hole. Those of a result never cross.
using Outlines = std::vector<std::vector<Vec2>>;

/// Throws `Error` for a number that is not finite, or an operand that is clockwise as a whole.
[[nodiscard]] Outlines combine(Operation operation, std::span<const Outlines> operands);

[[nodiscard]] double area_of(const Outlines& outlines);

/// The plane of a section, and the axes of its outlines. They must be at right angles, and of length 1.
struct SectionPlane {
  Vec3 origin{};
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
};

/// Where a face lies in the plane, the solid counts as it is just in front, on the side of `cross(x, y)`. Throws
/// `Error` if the solid is unbounded.
[[nodiscard]] Outlines section(const Solid& solid, const SectionPlane& plane = {});

}  // namespace partita
