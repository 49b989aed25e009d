// What every build of polygons allows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace partita {

/// In grid steps: how far a face may cross a plane uncut in a tree that is only drawn. Floats store no finer.
inline constexpr double kDrawingSlack = 4;

/// Far more than any real model needs; faces that all cross each other would otherwise take all memory.
constexpr std::uint64_t max_cuts_for(std::size_t parts) {
  return std::min<std::uint64_t>(4'000'000 + 32 * parts, 500'000'000);
}

}  // namespace partita
