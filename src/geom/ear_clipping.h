// Triangles of a concave outline, from its own corners (Meisters 1975). It is for the faces of a file, which are
// one loop and may cross themselves, so it answers for any loop, but knows nothing of separate holes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "partita/runtime/math.h"

namespace partita {

using GridPoint2 = Vector2<std::int64_t>;

/// Positive for a left turn at `b`.
constexpr std::int64_t turn(GridPoint2 a, GridPoint2 b, GridPoint2 c) { return cross(b - a, c - b); }

/// Indices into a counter-clockwise `outline` of grid points, which may touch itself, as one does that reaches a hole
/// through a doubled edge. Always gives size - 2 triangles, whose edges cancel but for the outline's; some may have
/// no area, and some run backwards if the outline crosses itself.
[[nodiscard]] std::vector<std::array<std::uint32_t, 3>> clip_ears(std::span<const GridPoint2> outline);

}  // namespace partita
