// A dungeon as a Doom map.
#include "base/numbering.h"
#include "pipelines/dungeon_levels.h"

namespace partita {
namespace {

/// For each tile, its sector: a room's number, or a later one for each network of corridors.
Dungeon with_corridors_numbered(Dungeon dungeon) {
  auto number = static_cast<std::int32_t>(dungeon.rooms.size());
  for (int first = 0; first < dungeon.width * dungeon.height; ++first) {
    if (dungeon.tiles[first] != Dungeon::kCorridor) continue;
    for (std::vector<int> waiting{first}; !waiting.empty();) {
      const int at = waiting.back();
      waiting.pop_back();
      if (dungeon.tiles[at] != Dungeon::kCorridor) continue;
      dungeon.tiles[at] = number;
      waiting.insert(waiting.end(), {at - 1, at + 1, at - dungeon.width, at + dungeon.width});
    }
    ++number;
  }
  return dungeon;
}

/// A line along each straight run of border between the same two sectors.
void add_borders(const Dungeon& sectors, doom::Map& map) {
  constexpr std::array<std::string_view, 4> kWalls{"STARTAN2", "BROWN1", "STONE2", "BROWNGRN"};
  Numbering<GameSpot> vertices;
  const auto add_line = [&](GameSpot from, GameSpot to, std::int32_t right, std::int32_t left) {
    if (right == Dungeon::kRock) {
      std::swap(from, to);
      std::swap(right, left);
    }
    doom::Linedef line{.vertices = {vertices.number(from), vertices.number(to)}};
    line.flags =
        left == Dungeon::kRock ? doom::Linedef::kBlocking : doom::Linedef::kTwoSided | doom::Linedef::kUpperUnpegged;
    for (std::size_t side = 0; side < (left == Dungeon::kRock ? 1U : 2U); ++side) {
      doom::Sidedef looks{.sector = static_cast<std::uint32_t>(side == 0 ? right : left)};
      (left == Dungeon::kRock ? looks.middle : looks.upper) = kWalls[looks.sector % kWalls.size()];
      line.sides[side] = static_cast<std::uint32_t>(map.sides.size());
      map.sides.push_back(looks);
    }
    map.lines.push_back(line);
  };
  for (const bool is_upright : {false, true}) {
    for (int row = 1; row < (is_upright ? sectors.width : sectors.height); ++row) {
      const auto corner = [&](int at) {
        return is_upright ? tile_corner(sectors, row, at) : tile_corner(sectors, at, row);
      };
      const auto beside = [&](int at) {
        return is_upright ? std::pair(sectors.tile(row, at), sectors.tile(row - 1, at))
                          : std::pair(sectors.tile(at, row - 1), sectors.tile(at, row));
      };
      for (int start = 0, at = 1; at <= (is_upright ? sectors.height : sectors.width); ++at) {
        const auto [right, left] = beside(start);
        if (beside(at) == beside(start)) continue;
        if (right != left) add_line(corner(start), corner(at), right, left);
        start = at;
      }
    }
  }
  for (const GameSpot& at : std::move(vertices).values()) map.vertices.push_back({1.0 * at[0], 1.0 * at[1]});
}

/// A pad in the north-east tile of the last room, which ends the level when it is walked onto.
void add_exit_pad(const Dungeon& dungeon, doom::Map& map) {
  constexpr int kWalkOverExit = 52;
  const TileBox room = dungeon.rooms[dungeon.exit_room].floor;
  const GameSpot low = tile_corner(dungeon, room.x + room.width - 1, room.y + room.height - 1);
  const auto first = static_cast<std::uint32_t>(map.vertices.size());
  for (std::uint32_t i = 0; i < 4; ++i) {
    map.vertices.push_back({low[0] + (i < 2 ? 4.0 : 60.0), low[1] + (i % 3 == 0 ? 4.0 : 60.0)});
    const auto side = static_cast<std::uint32_t>(map.sides.size());
    map.sides.push_back({.lower = "STEP1", .sector = dungeon.exit_room});
    map.sides.push_back({.sector = static_cast<std::uint32_t>(map.sectors.size())});
    map.lines.push_back({{first + (i + 1) % 4, first + i}, {side, side + 1}, doom::Linedef::kTwoSided, kWalkOverExit});
  }
  map.sectors.push_back({8, map.sectors[dungeon.exit_room].ceiling, "GATE1", "CEIL3_5", 255});
}

}  // namespace

doom::Map doom_dungeon(const Dungeon& dungeon) {
  const Dungeon sectors = with_corridors_numbered(dungeon);
  doom::Map map{.name = "MAP01"};
  const auto add_thing = [&](GameSpot at, int type) {
    constexpr std::uint16_t kEverySkill = 7;
    map.things.push_back({{1.0 * at[0], 1.0 * at[1]}, 45, type, kEverySkill});
  };
  add_thing(player_spot(dungeon), 1);
  // By turns: a shotgun, an imp, a medikit, a zombie, shells and a sergeant.
  constexpr std::array kThings{2001, 3001, 2012, 3004, 2049, 9};
  for (int room = 0; room < std::ssize(dungeon.rooms); ++room) {
    map.sectors.push_back({0, ceiling_over(room), "FLOOR4_8", "CEIL3_5", 160 + 16 * (room % 4)});
    add_thing(middle_of(dungeon, dungeon.rooms[room].floor), kThings[room % kThings.size()]);
  }
  map.sectors.resize(std::ranges::max(sectors.tiles) + 1, {0, kCorridorHeight, "FLOOR0_1", "FLAT1", 144});
  add_borders(sectors, map);
  add_exit_pad(dungeon, map);
  return map;
}

}  // namespace partita
