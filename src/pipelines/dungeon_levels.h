// A dungeon as a level of a game.
#pragma once

#include <string>

#include "formats/doom/map.h"
#include "partita/dungeon.h"

namespace partita {

/// In the games' units, of which 32 make one of a mesh's.
inline constexpr int kTileUnits = 64;
inline constexpr int kCorridorHeight = 96;
inline constexpr int kTallestRoom = 192;

inline int ceiling_over(std::int32_t tile) {
  if (tile == Dungeon::kRock) return 0;
  return tile == Dungeon::kCorridor ? kCorridorHeight : kTallestRoom - 32 * (tile % 3);
}

[[nodiscard]] std::string quake_dungeon(const Dungeon& dungeon);
[[nodiscard]] doom::Map doom_dungeon(const Dungeon& dungeon);

}  // namespace partita
