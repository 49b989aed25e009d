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

using GameSpot = std::array<int, 2>;

/// Levels are centred on the origin, where the games' coordinates reach farthest.
inline GameSpot tile_corner(const Dungeon& dungeon, int x, int y) {
  return {(x - dungeon.width / 2) * kTileUnits, (y - dungeon.height / 2) * kTileUnits};
}

inline GameSpot middle_of(const Dungeon& dungeon, TileBox box) {
  const GameSpot corner = tile_corner(dungeon, box.x, box.y);
  return {corner[0] + box.width * kTileUnits / 2, corner[1] + box.height * kTileUnits / 2};
}

/// The south-west tile of the first room, which looks across it.
inline GameSpot player_spot(const Dungeon& dungeon) {
  return middle_of(dungeon, {dungeon.rooms[0].floor.x, dungeon.rooms[0].floor.y, 1, 1});
}

[[nodiscard]] std::string quake_dungeon(const Dungeon& dungeon);
[[nodiscard]] doom::Map doom_dungeon(const Dungeon& dungeon);

}  // namespace partita
