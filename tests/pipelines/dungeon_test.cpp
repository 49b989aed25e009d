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

TEST(Dungeon, WarnsOfAWadThatTheOriginalEngineCannotLoad) {
  if (!kIsOptimised) GTEST_SKIP() << "it takes a large dungeon";
  const ScratchFolder folder;
  std::string warnings;
  write_dungeon(folder / "dungeon.wad", make_dungeon({1, 256, 256, 2, 2, 9999}),
                {.on_warning = [&](std::string_view text) { warnings += text; }});
  EXPECT_NE(warnings.find("needs a source port"), std::string::npos);
}

}  // namespace
}  // namespace partita::test
