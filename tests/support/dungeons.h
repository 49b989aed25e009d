// Judging a dungeon by its tiles and by compiling it.
#pragma once

#include "base/groups.h"
#include "partita/dungeon.h"
#include "partita/quake.h"
#include "support/scratch.h"

namespace partita::test {

inline DungeonOptions varied_dungeon(std::uint32_t seed) {
  return {seed, 8 + seed * 7 % 57, 8 + seed * 11 % 41, 2 + seed % 5, 6 + seed % 7, seed % 6};
}

/// Or touch.
inline bool rooms_overlap(const Dungeon& dungeon) {
  for (const Dungeon::Room& one : dungeon.rooms) {
    for (const Dungeon::Room* other = dungeon.rooms.data(); other != &one; ++other) {
      const TileBox a = one.floor;
      const TileBox b = other->floor;
      if (a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height) return true;
    }
  }
  return false;
}

inline bool all_rooms_are_reachable(const Dungeon& dungeon) {
  Groups groups(dungeon.tiles.size());
  for (int at = dungeon.width; at < std::ssize(dungeon.tiles); ++at) {
    for (const int other : {at - 1, at - dungeon.width}) {
      if (dungeon.tiles[at] != Dungeon::kRock && dungeon.tiles[other] != Dungeon::kRock) groups.join(at, other);
    }
  }
  const auto group = [&](const Dungeon::Room& room) {
    return groups.head_of(room.floor.y * dungeon.width + room.floor.x);
  };
  return std::ranges::all_of(dungeon.rooms, [&](const auto& room) { return group(room) == group(dungeon.rooms[0]); });
}

inline bool is_sealed_in_quake(const Dungeon& dungeon) {
  const ScratchFolder folder;
  write_dungeon(folder / "dungeon.map", dungeon);
  const quake::QbspResult result = quake::qbsp(folder / "dungeon.map", folder / "dungeon.bsp", {}, {.threads = 1});
  return result.leaks.empty() && result.sealed_cracks == 0 && result.wrote_portals;
}

}  // namespace partita::test
