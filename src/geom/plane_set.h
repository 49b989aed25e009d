// One polygon against many planes at once, a plane to a SIMD lane. Every instruction set gives the same.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "geom/polygon.h"

namespace partita {

/// The rounded forms of eight planes. An unused lane has every point behind it.
struct PlaneBlock {
  static constexpr std::size_t kSize = 8;
  /// For heights in ticks: the normals' three parts, and the offsets.
  std::array<std::array<double, kSize>, 4> parts;
};

std::span<const PlaneBlock> plane_blocks(std::span<const GridPlane> planes, Arena& arena);

/// A bit for each plane: whether the polygon reaches in front of it, and behind it, by more than the slack.
struct SideMasks {
  static constexpr std::size_t kBlocks = 8;
  std::uint64_t front = 0;
  std::uint64_t back = ~std::uint64_t{0};

  [[nodiscard]] Side side(int plane) const {
    return static_cast<Side>((front >> plane & 1) | (back >> plane & 1) << 1);
  }
};

/// For at most `SideMasks::kBlocks` blocks. `slack` is at least 1.
SideMasks sides_of(const Polygon& polygon, std::span<const PlaneBlock> blocks, double slack);

}  // namespace partita
