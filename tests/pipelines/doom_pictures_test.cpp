#include "partita/doom_pictures.h"

#include <gmock/gmock.h>

#include "formats/doom/art.h"
#include "formats/doom/fields.h"
#include "pipelines/doom/nodes.h"
#include "support/doom_art.h"
#include "support/doom_maps.h"
#include "support/files.h"

namespace partita::test {
namespace {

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

TEST(DoomArt, LaysPatchesOverEachOtherAndClipsThem) {
  const doom::Wad game = small_game();
  doom::Art art(std::array{&game});
  for (int i = 0; i < 16 * 32; ++i) {
    const int y = i % 32;
    const bool is_spot = i / 32 >= 4 && i / 32 < 8 && (y == 2 || y == 3 || y == 6);
    ASSERT_EQ(art.wall("wall")->texels.at(i), is_spot ? 200 : 10 + y) << i;
  }
  for (int i = 0; i < 4 * 8; ++i)
    ASSERT_EQ(art.wall("BARS")->texels.at(i), i < 16 && (i % 8 == 0 || i % 8 == 3) ? 200 : doom::Bitmap::kHole) << i;
  EXPECT_EQ(art.wall("TALL")->texels.at(300), 77);
  EXPECT_EQ(std::ranges::count(art.wall("TALL")->texels, doom::Bitmap::kHole), 319);
  EXPECT_EQ(art.wall("OTHER"), nullptr);
}

TEST(DoomArt, ReadsTheShorterRecordsOfStrife) {
  const doom::Wad game = small_game();
  std::string textures;
  put(textures, 2, 12, 42);
  doom::put_name(textures, "WALL");
  doom::put_words(textures, 0, 0, 16, 32, 2, 0, 0, 0, 4, 2, 1);
  doom::put_name(textures, "BARS");
  doom::put_words(textures, 0, 0, 4, 8, 1, -2, -1, 1);
  const doom::Wad strife{.lumps = {doom::make_lump("TEXTURE1", textures)}};
  doom::Art art(std::array{&game, &strife});
  doom::Art expected(std::array{&game});
  for (const char* name : {"WALL", "BARS"}) EXPECT_EQ(art.wall(name)->texels, expected.wall(name)->texels);
}

TEST(DoomArt, TakesNoPngForAFlat) {
  const doom::Wad game{.lumps = {doom::make_lump("F_START"), doom::make_lump("RAW", std::string(4096, 'a')),
                                 doom::make_lump("PNG", "\x89PNG" + std::string(4096, 'a'))}};
  doom::Art art(std::array{&game});
  EXPECT_NE(art.flat("RAW"), nullptr);
  EXPECT_EQ(art.flat("PNG"), nullptr);
}

TEST(DoomArt, DamageIsAnErrorThatNamesItsPlaceAndNeverACrash) {
  Random random(1);
  int errors = 0;
  for (int round = 0; round < (kIsOptimised ? 400 : 100); ++round) {
    doom::Wad game = small_game();
    doom::Lump& lump = game.lumps[1 + random.below(6)];
    std::string bytes(lump.bytes);
    const std::uint32_t at = random.below(static_cast<std::uint32_t>(bytes.size()));
    bytes[at] = static_cast<char>(random.below(256));
    lump = doom::make_lump(lump.name, round % 4 == 0 ? bytes.substr(0, at) : bytes);
    try {
      doom::Art art(std::array<const doom::Wad*, 1>{&game});
      for (const char* name : {"WALL", "BARS", "TALL", "SKY1"}) art.wall(name);
    } catch (const Error& error) {
      EXPECT_NE(error.place(), "") << round;
      ++errors;
    }
  }
  EXPECT_GT(errors, 20);
}

/// From the origin, 41 above the floor and facing east, so that a unit is a pixel at x = 100: the colour there at
/// `height`, and `along` from the left end of a line that starts at y = 496.
struct EastView {
  explicit EastView(const doom::Wad& level) {
    const ScratchFolder folder;
    doom::write_wad(level, folder / "level.wad");
    doom::write_wad(small_game(), folder / "game.wad");
    image = doom::first_person_view(folder / "level.wad",
                                    {.iwad = folder / "game.wad", .width = 200, .height = 200, .eye = Vec2{}},
                                    {.on_warning = [&](std::string_view text) { warnings += text; }});
  }

  [[nodiscard]] int at(int along, int height) const { return image.rgb.at(3 * (200 * (140 - height) + 100 + along)); }

  Image image;
  std::string warnings;
};

TEST(DoomPicture, HangsAWallsTextureByItsFlagsAndOffsets) {
  DoomSketch room;
  room.box({-100, -496}, {100, 496}, 0);
  room.map.sectors[0] = {0, 80, "FLOOR", "F_SKY1"};
  room.map.sides[0].middle = "WALL";
  const EastView hung(room.wad());
  EXPECT_EQ(hung.at(0, 79), 10);
  EXPECT_EQ(hung.at(0, 47), 10);
  EXPECT_EQ(hung.at(3, 77), 12);
  EXPECT_EQ(hung.at(4, 77), 200);
  EXPECT_EQ(hung.at(0, 80), 99) << "the sky";
  room.map.lines[2].flags |= doom::Linedef::kLowerUnpegged;
  room.map.sides[0].x_offset = 4;
  room.map.sides[0].y_offset = 1;
  const EastView standing(room.wad());
  EXPECT_EQ(standing.at(0, 31), 11);
  EXPECT_EQ(standing.at(0, 30), 200);
}

TEST(DoomPicture, PegsTheWallsOfAWindowAndShowsWhatIsBehindItsGrille) {
  DoomSketch rooms;
  rooms.box({-100, -496}, {400, 496}, 0);
  rooms.box({100, -496}, {200, 496}, 1, 0);
  rooms.map.sectors = {{0, 80}, {10, 70}};
  rooms.map.sides[0] = {.upper = "WALL", .lower = "WALL", .middle = "BARS"};
  const EastView pegged(rooms.wad());
  EXPECT_EQ(pegged.at(0, 70), 41) << "an upper wall stands on the opening";
  EXPECT_EQ(pegged.at(0, 9), 10) << "a lower wall hangs from it";
  EXPECT_EQ(pegged.at(0, 69), 200);
  rooms.map.sides[0].middle = "-";
  const EastView clear(rooms.wad());
  EXPECT_EQ(pegged.at(0, 68), clear.at(0, 68));
  EXPECT_NE(clear.at(0, 69), 200);
  rooms.map.lines[4].flags |= doom::Linedef::kUpperUnpegged | doom::Linedef::kLowerUnpegged;
  const EastView unpegged(rooms.wad());
  EXPECT_EQ(unpegged.at(0, 79), 10);
  EXPECT_EQ(unpegged.at(0, 9), 10 + 70 % 32) << "both hang from the ceiling";
}

TEST(DoomPicture, DrawsTheLastMapOfANameThroughNodesThatMatchIt) {
  DoomSketch room;
  room.box({-100, -496}, {100, 496}, 0);
  room.map.sectors[0] = {0, 80};
  room.map.sides[0].middle = "WALL";
  const EastView wanted(room.wad());
  EXPECT_EQ(wanted.warnings, "");

  DoomSketch other;
  other.box({50, 0}, {90, 90}, 0);
  EXPECT_THAT(EastView(other.wad()).warnings, testing::HasSubstr("the eye is outside the map"));
  for (doom::Wad wad : {other.wad(), platform_hall(2, 1).wad()}) {
    doom::add_nodes(wad);
    const doom::Wad built = wad;
    for (const doom::Lump& lump : room.wad().lumps) wad.lumps.push_back(lump);
    for (const char* name : {"SSECTORS", "NODES"}) wad.lumps.push_back(*built.find(name));
    // The first has its indices in range, but its segs run backwards.
    std::string segs(built.find("SEGS")->bytes);
    std::swap(segs[0], segs[2]);
    wad.lumps.push_back(doom::make_lump("SEGS", segs));
    const EastView view(wad);
    EXPECT_THAT(view.warnings, testing::HasSubstr("stale"));
    EXPECT_TRUE(view.image.rgb == wanted.image.rgb);
  }
}

}  // namespace
}  // namespace partita::test
