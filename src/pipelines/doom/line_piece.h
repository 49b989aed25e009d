// What the node builder sorts: pieces of linedefs. Both sides of a line are one piece until a partition runs along it.
#pragma once

#include <array>
#include <span>

#include "geom/part.h"
#include "pipelines/doom/divider.h"

namespace partita::doom {

/// In map units. Floats only rank partitions; every decision is exact.
struct RoughPoint {
  float x;
  float y;
};

/// The points where nx * x + ny * y is `offset`. The normal has length 1 and faces front.
struct RoughLine {
  float nx;
  float ny;
  float offset;

  [[nodiscard]] float height_of(RoughPoint at) const { return nx * at.x + ny * at.y - offset; }
};

/// A rough height below this in size counts as 0.
inline constexpr float kRoughness = 1.0F / 64;

inline RoughPoint rough_point(FixedPoint at) {
  return {static_cast<float>(at.x) / kFixedUnit, static_cast<float>(at.y) / kFixedUnit};
}

struct alignas(16) LinePiece {
  std::array<RoughPoint, 2> rough_ends;
  float weight;    ///< For balance.
  float cut_cost;  ///< In segs.
  /// 1 while it has two sides, when it needs a partition of its own; else 0.
  float need;
  RoughLine rough_line;
  /// Mostly equal for collinear pieces, and mostly not for others.
  std::uint16_t line_hash;
  bool is_parted = false;  ///< One side of a two-sided line, which a partition above runs along.
  bool is_self_referencing = false;
  /// Twice the linedef's index, plus the side that is to the right of `ends`.
  std::uint32_t side;
  const Divider* carrier;  ///< The whole of that side.
  std::array<CutPoint, 2> ends;

  [[nodiscard]] bool is_two_sided() const { return need > 0; }
  [[nodiscard, gnu::always_inline]] Side side_of(const Divider& divider) const {
    return divider.side_of(ends[0], *carrier) | divider.side_of(ends[1], *carrier);
  }
};

using PiecePart = Part<LinePiece>;
using PieceList = std::span<const PiecePart>;

/// Whether a partition along it could still divide anything.
inline bool is_open(PiecePart part) { return !part.used() && !part->is_parted; }

}  // namespace partita::doom
