#include <gmock/gmock.h>

#include "partita/mesh_files.h"
#include "support/files.h"

namespace partita::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(WallsFile, ReadsNamesAndPassesOverComments) {
  const ScratchFolder folder;
  EXPECT_THAT(
      read_walls(folder.write(
          "a.walls", "\xef\xbb\xbf# map\r\n0 0 +1 2.\tnorth wall #why\r\n\r\n1 2 3 4 # no name\n1e1 0 0 0 t\xfcr#2")),
      ElementsAre(Wall{{0, 0}, {1, 2}, "north wall"}, Wall{{1, 2}, {3, 4}}, Wall{{10, 0}, {0, 0}, "tür#2"}));
}

TEST(WallsFile, NamesTheLineAndCauseOfAFault) {
  const ScratchFolder folder;
  const auto error_of = [&](std::string_view text) {
    return error_from([&] { return read_walls(folder.write("a.txt", text)); });
  };
  EXPECT_THAT(error_of("0 0 1 1\n2 2 2 2\n"), HasSubstr("a.txt: line 2: the wall has no length"));
  EXPECT_THAT(error_of("0 0 inf 1\n"), HasSubstr("line 1: \"inf\" is not a finite number"));
  EXPECT_THAT(error_of("0 0 1 1,5\n"), HasSubstr("decimal comma"));
  EXPECT_THAT(error_of("0 0 1\n0 0 1 1\n"), HasSubstr("line 1: expected a number, but the line ends"));
  EXPECT_THAT(error_of("# nothing\n"), HasSubstr("has no walls"));
}

TEST(WallsFile, WritesExactNumbersAndNamesThatStayOnTheirLine) {
  const ScratchFolder folder;
  std::vector<Wall> walls{{{0.1, 1e300}, {1.0 / 3, -5e-324}}, {{0, 0}, {1, 1}, "#a\n0 0 2 2"}};
  write_walls(folder / "a.walls", walls);
  EXPECT_THAT(read_walls(folder / "a.walls"), ElementsAre(walls[0], Wall{{0, 0}, {1, 1}, "_a_0 0 2 2"}));
  walls[1].end = walls[1].start;
  EXPECT_THAT(error_from([&] { write_walls(folder / "a.walls", walls); }), HasSubstr("wall 2: the wall has no length"));
}

}  // namespace
}  // namespace partita::test
