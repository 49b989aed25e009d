#include <map>

#include "formats/doom/map.h"
#include "partita/doom_pictures.h"
#include "support/doom_maps.h"
#include "support/dungeons.h"
#include "support/files.h"

namespace partita::test {
namespace {

TEST(Dungeon, RoomsAreApartAndJoinedAndTheQuakeMapIsSealed) {
  for (std::uint32_t seed = 0; seed < (kIsOptimised ? 36U : 4U); ++seed) {
    const Dungeon dungeon = make_dungeon(varied_dungeon(seed));
    EXPECT_FALSE(rooms_overlap(dungeon)) << seed;
    EXPECT_TRUE(all_rooms_are_reachable(dungeon)) << seed;
    EXPECT_TRUE(is_sealed_in_quake(dungeon)) << seed;
  }
}

TEST(Dungeon, HasACorridorForEachSplitAndEachLoop) {
  const Dungeon dungeon = make_dungeon({.loops = 3});
  EXPECT_EQ(dungeon.corridors.size(), dungeon.rooms.size() - 1 + 3);
  EXPECT_NE(error_from([] { return make_dungeon({.width = 5}); }), "");
}

TEST(Dungeon, EachEdgeOfTheMeshIsUsedEquallyBothWays) {
  const Mesh mesh = dungeon_mesh(make_dungeon({.loops = 9}));
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    for (std::size_t i = 0; i < 4; ++i) {
      const std::uint32_t from = mesh.face(face)[i];
      const std::uint32_t to = mesh.face(face)[(i + 1) % 4];
      balance[std::minmax(from, to)] += from < to ? 1 : -1;
    }
  }
  for (const auto& [edge, uses] : balance) ASSERT_EQ(uses, 0);
}

TEST(DoomPicture, LeavesNoPixelOfADungeonUndrawn) {
  const ScratchFolder folder;
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    write_dungeon(folder / "dungeon.wad", make_dungeon(varied_dungeon(seed)));
    const Image view = doom::first_person_view(folder / "dungeon.wad", {.width = 80, .height = 51});
    EXPECT_GT(std::ranges::min(view.rgb), 0) << seed;
  }
}

TEST(DoomPicture, PutsTheCeilingWallAndFloorWherePerspectiveDoes) {
  DoomSketch room;
  room.box({-100, -500}, {100, 500}, 0);
  room.map.sectors[0] = {0, 80, "TOP", "TOP", 255};
  room.map.sectors[0].floor_flat = "floor";
  doom::Wad wad = room.wad();
  std::string palette(768, '\1');
  palette[3 * 7UL] = 70;
  palette[3 * 9UL] = 90;
  wad.lumps.insert(wad.lumps.end(), {doom::make_lump("PLAYPAL", palette), doom::make_lump("F_START"),
                                     doom::make_lump("TOP", std::string(4096, 7)),
                                     doom::make_lump("FLOOR", std::string(4096, 9)), doom::make_lump("F_END")});
  const ScratchFolder folder;
  doom::write_wad(wad, folder / "room.wad");
  // The wall is as far away as the picture is wide on each side, so a unit is a pixel.
  const Image view = doom::first_person_view(folder / "room.wad", {.width = 200, .height = 200, .eye = Vec2{}});
  for (std::size_t y = 0; y < 200; ++y) {
    EXPECT_EQ(view.rgb[3 * (200 * y + 30)] == 70, y < 100 - 39) << y;
    EXPECT_EQ(view.rgb[3 * (200 * y + 30)] == 90, y >= 100 + 41) << y;
  }
  EXPECT_NE(error_from([&] { return doom::first_person_view(folder / "room.wad"); }).find("no player start"),
            std::string::npos);
  EXPECT_NE(doom::plan_svg(folder / "room.wad").find("<path"), std::string::npos);
}

}  // namespace
}  // namespace partita::test
