// A dungeon as a Quake map.
#include <fmt/format.h>

#include "pipelines/dungeon_levels.h"

namespace partita {
namespace {

std::string box_brush(const Dungeon& dungeon, TileBox box, int bottom, int top, std::string_view sides,
                      std::string_view caps) {
  const GameSpot low = tile_corner(dungeon, box.x, box.y);
  const GameSpot high = tile_corner(dungeon, box.x + box.width, box.y + box.height);
  std::string text = "{\n";
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    std::array<std::array<int, 3>, 3> points{};
    points.fill(face % 2 == 0 ? std::array{low[0], low[1], bottom} : std::array{high[0], high[1], top});
    points[1 + face % 2][(axis + 1) % 3] += kTileUnits;
    points[2 - face % 2][(axis + 2) % 3] += kTileUnits;
    for (const auto& point : points) text += fmt::format("( {} {} {} ) ", point[0], point[1], point[2]);
    text += fmt::format("{} 0 0 0 1 1\n", axis == 2 ? caps : sides);
  }
  return text + "}\n";
}

/// Covers the tiles with boxes that each hold one kind.
std::vector<TileBox> even_boxes(const Dungeon& dungeon) {
  std::vector<TileBox> boxes;
  std::vector<bool> is_taken(dungeon.tiles.size());
  for (int first = 0; first < dungeon.width * dungeon.height; ++first) {
    if (is_taken[first]) continue;
    TileBox box{first % dungeon.width, first / dungeon.width, 0, 0};
    const auto fits = [&](int at) { return !is_taken[at] && dungeon.tiles[at] == dungeon.tiles[first]; };
    while (box.x + box.width < dungeon.width && fits(first + box.width)) ++box.width;
    for (int row = first; box.y + box.height < dungeon.height; row += dungeon.width, ++box.height) {
      int run = 0;
      while (run < box.width && fits(row + run)) ++run;
      if (run < box.width) break;
      std::fill_n(is_taken.begin() + row, run, true);
    }
    boxes.push_back(box);
  }
  return boxes;
}

std::string point_entity(std::string_view name, GameSpot at, int height, std::string_view key, int value) {
  return fmt::format("{{\n\"classname\" \"{}\"\n\"origin\" \"{} {} {}\"\n\"{}\" \"{}\"\n}}\n", name, at[0], at[1],
                     height, key, value);
}

}  // namespace

std::string quake_dungeon(const Dungeon& dungeon) {
  constexpr int kSlab = 32;
  std::string text =
      "// Game: Quake\n// Format: Standard\n{\n\"classname\" \"worldspawn\"\n\"message\" \"Dungeon\"\n"
      "\"wad\" \"cistern.wad\"\n\"_minlight\" \"24\"\n";
  text += box_brush(dungeon, {0, 0, dungeon.width, dungeon.height}, -kSlab, 0, "ashlar", "flagstone");
  for (const TileBox& box : even_boxes(dungeon)) {
    const int ceiling = ceiling_over(dungeon.tile(box.x, box.y));
    text += box_brush(dungeon, box, ceiling, kTallestRoom + kSlab, "ashlar", "planks");
  }
  text += "}\n" + point_entity("info_player_start", player_spot(dungeon), 24, "angle", 45);
  for (const Dungeon::Room& room : dungeon.rooms) {
    const GameSpot middle = middle_of(dungeon, room.floor);
    text += point_entity("light", middle, 96, "light", 160 + 32 * std::max(room.floor.width, room.floor.height));
    text += point_entity("info_player_deathmatch", middle, 24, "angle", 0);
  }
  for (const Dungeon::Corridor& corridor : dungeon.corridors)
    text += point_entity("light", middle_of(dungeon, corridor.legs[1]), 64, "light", 200);
  return text;
}

}  // namespace partita
