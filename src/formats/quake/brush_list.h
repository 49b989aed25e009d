// The BSPX lump BRUSHLIST, with which an engine can collide boxes of any size.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/quake/bsp.h"

namespace partita::quake {

inline constexpr std::int32_t kClipContents = -8;

struct ListedBrush {
  Box box;
  /// One of `Contents`, or `kClipContents`.
  std::int32_t contents = kSolid;
  /// They face outwards. Axial ones are not stored, because `box` implies them.
  std::vector<Plane> planes;
};

/// Entry i is for model i. Throws `Error` if a brush has more sides than the lump can count.
void store_brush_list(Bsp& bsp, std::span<const std::vector<ListedBrush>> brushes_of_model);

}  // namespace partita::quake
