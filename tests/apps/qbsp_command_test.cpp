// `partita qbsp`, run as an editor's compile profile runs it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "formats/quake/bsp.h"
#include "support/files.h"
#include "support/process.h"
#include "support/rooms.h"

namespace partita::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::string>;

/// Its ceiling, at line 44, stops `gap` short of the wall at line 12. The player is at line 53.
std::string room_with_gap(double gap) {
  return "{\n\"classname\" \"worldspawn\"\n\"wad\" \"cistern.wad\"\n" + box_brush({-16, 0, 0}, {0, 128, 128}) +
         box_brush({128, 0, 0}, {144, 128, 144}) + box_brush({0, -16, 0}, {128, 0, 144}) +
         box_brush({0, 128, 0}, {128, 144, 144}) + box_brush({0, 0, -16}, {128, 128, 0}) +
         box_brush({0, 0, 128}, {128 - gap, 128, 144}) +
         "}\n{\n\"classname\" \"info_player_start\"\n\"origin\" \"64 64 24\"\n}\n";
}

class QbspProgram : public testing::Test {
 protected:
  QbspProgram() {
    fs::copy(source_path("examples/quake/cistern.map"), map_);
    fs::copy(source_path("examples/quake/cistern.wad"), folder_.path());
  }

  static Outcome qbsp(Words words) {
    words.insert(words.begin(), {PARTITA_PROGRAM, "qbsp"});
    return run_program(words);
  }

  [[nodiscard]] std::string compiled(Words flags) const {
    flags.push_back(map_);
    const Outcome outcome = qbsp(flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return contents_of(level_) + (fs::exists(portals_) ? contents_of(portals_) : "");
  }

  void use_room(double gap) const { folder_.write("a.map", room_with_gap(gap)); }

  ScratchFolder folder_;
  std::string map_ = folder_ / "a.map";
  std::string level_ = folder_ / "a.bsp";
  std::string portals_ = folder_ / "a.prt";
  std::string trail_ = folder_ / "a.pts";
};

TEST_F(QbspProgram, CompilesTheExampleAndReportsWhatTheFileHolds) {
  const Outcome outcome = qbsp({map_, "--json"});
  EXPECT_EQ(outcome.err, "");
  const auto report = nlohmann::json::parse(outcome.out);
  const quake::Bsp bsp = quake::read_bsp(level_);
  EXPECT_EQ(report.at("faces"), bsp.faces.size());
  EXPECT_EQ(report.at("clipnodes"), bsp.clipnodes.size());
  EXPECT_EQ(report.at("models"), 3);
  EXPECT_EQ(report.at("leaks"), nlohmann::json::array());
  EXPECT_EQ(report.at("portal_file"), portals_);
  for (const auto& seconds : report.at("seconds")) EXPECT_GT(seconds, 0);
}

TEST_F(QbspProgram, GivesEachClassicFlagTheEffectOfOurOption) {
  const std::string usual = compiled({});
  for (const auto& [classic, ours] :
       std::vector<std::pair<Words, Words>>{{{"-BSP2"}, {"--bsp2"}},
                                            {{"-nolitwater"}, {"--unlit-liquids"}},
                                            {{"-splitturb", "0"}, {"--nosplitturb"}},
                                            {{"-transwater", "-notranswater"}, {"--opaque-liquids"}},
                                            {{"-bspx"}, {"--brush-list"}},
                                            {{"-noclip"}, {"--no-hulls"}},
                                            {{"-nofill"}, {"--no-fill"}},
                                            {{"-notex"}, {"--no-textures"}},
                                            {{"-omitdetail"}, {"--omit-detail"}},
                                            {{"-nosubdivide", "-subdivide", "128"}, {"--subdivide=128"}},
                                            {{"-nosubdivide"}, {"--subdivide", "0"}}}) {
    const std::string changed = compiled(classic);
    EXPECT_TRUE(changed != usual) << classic[0];
    EXPECT_TRUE(changed == compiled(ours)) << classic[0];
  }
  EXPECT_TRUE(usual == compiled({"-nolitwater", "-litwater", "-transwater", "-leaktest", "-noallowupgrade", "-bsp2",
                                 "0", "-threads", "1", "-nolog", "-nocolor", "-nopercent"}));
}

TEST_F(QbspProgram, FindsWadsInTheFoldersThatFlagsName) {
  use_room(0);
  fs::create_directories(folder_ / "quake/id1");
  fs::create_directories(folder_ / "quake/mod");
  fs::rename(folder_ / "cistern.wad", folder_ / "quake/mod/cistern.wad");
  EXPECT_THAT(qbsp({map_}).err, HasSubstr("1 texture is missing: brick"));
  EXPECT_EQ(qbsp({"-wadpath", "absent", "-wadpath", folder_ / "quake/mod", "-wadpath", "", map_}).err, "");
  EXPECT_EQ(qbsp({map_, "-basedir", folder_ / "quake", "-gamedir", "mod"}).err, "");
  EXPECT_EQ(qbsp({"-gamedir", "mod", map_, "-basedir", folder_ / "quake/id1"}).err, "");
}

TEST_F(QbspProgram, SaysAsMuchAsItIsAskedTo) {
  use_room(0);
  fs::remove(folder_ / "cistern.wad");
  const Outcome quiet = qbsp({"-quiet", map_});
  EXPECT_EQ(quiet.out, "");
  EXPECT_THAT(quiet.err, HasSubstr("warning"));
  EXPECT_EQ(qbsp({"--quiet", map_}).err, "");
  EXPECT_EQ(qbsp({"-nostat", map_}).out, "");
  EXPECT_THAT(qbsp({"-verbose", map_}).out, testing::ContainsRegex("wrote .*nodes +[0-9]+.*to read"));
  EXPECT_THAT(qbsp({"-help"}).out, HasSubstr("-leaktest"));
}

TEST_F(QbspProgram, NamesAFlagThatItDoesNotHave) {
  for (const Words& flags : std::vector<Words>{
           {"-q2bsp"}, {"--hexen2"}, {"-log"}, {"-subdivide"}, {"-subdivide", "many"}, {"-oldaxis", "0"}, {"-"}}) {
    Words words{map_};
    words.insert(words.end(), flags.begin(), flags.end());
    const Outcome outcome = qbsp(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(flags[0]));
  }
  EXPECT_EQ(qbsp({map_, level_, "third"}).status, 2);
  EXPECT_EQ(qbsp({}).status, 2);
  EXPECT_FALSE(fs::exists(level_));
}

TEST_F(QbspProgram, CompletesNamesAndNeverWritesOverTheMap) {
  use_room(0);
  fs::copy(map_, folder_ / "v1.2.map");
  fs::create_directory(folder_ / "maps");
  for (const auto& [words, written] :
       std::vector<std::pair<Words, std::string>>{{{folder_ / "a"}, "a.bsp"},
                                                  {{level_}, "a.bsp"},
                                                  {{map_, map_}, "a.bsp"},
                                                  {{folder_ / "v1.2"}, "v1.2.bsp"},
                                                  {{map_, folder_ / "maps/é b"}, "maps/é b.bsp"},
                                                  {{map_, folder_ / "maps/"}, "maps/a.bsp"}}) {
    EXPECT_EQ(qbsp(words).status, 0);
    EXPECT_TRUE(fs::remove(folder_ / written)) << written;
  }
  EXPECT_EQ(contents_of(map_), room_with_gap(0));
}

TEST_F(QbspProgram, ActsAsTheCommandWhoseNameItBears) {
  use_room(0);
  fs::create_symlink(PARTITA_PROGRAM, folder_ / "QBSP.exe");
  for (const fs::path& program : {fs::path(PARTITA_PROGRAM).parent_path() / "quake/qbsp", folder_ / "QBSP.exe"}) {
    EXPECT_EQ(run_program({program, "-bsp2", map_, level_}).status, 0);
    EXPECT_THAT(contents_of(level_), testing::StartsWith("BSP2"));
    fs::remove(level_);
  }
}

TEST_F(QbspProgram, ExplainsALeakAndRemovesStalePortals) {
  use_room(0);
  qbsp({map_});
  ASSERT_TRUE(fs::exists(portals_));
  use_room(8);
  const Outcome outcome = qbsp({map_});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("a.map: line 53: LEAK from the info_player_start at (64 64 24)"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("is 8 units wide, at .124 .*lines .*12, .*44.*a.pts"));
  EXPECT_TRUE(fs::exists(trail_));
  EXPECT_FALSE(fs::exists(portals_));

  const auto leaks = nlohmann::json::parse(qbsp({map_, "--json"}).out).at("leaks");
  ASSERT_EQ(leaks.size(), 1);
  EXPECT_NEAR(leaks[0].at("width").get<double>(), 8, 0.01);
  EXPECT_THAT(leaks[0].at("brush_lines").get<std::vector<int>>(), testing::IsSupersetOf({12, 44}));

  use_room(0);
  qbsp({map_});
  EXPECT_FALSE(fs::exists(trail_));
}

TEST_F(QbspProgram, ClaimsNoPortalsForAMapWithNoEntityInside) {
  const std::string room = room_with_gap(0);
  folder_.write("a.map", room.substr(0, room.rfind('{')));
  EXPECT_THAT(qbsp({map_}).out, testing::AllOf(HasSubstr("a.bsp"), testing::Not(HasSubstr("a.prt"))));
  EXPECT_FALSE(fs::exists(portals_));
}

TEST_F(QbspProgram, LeavesTheOldLevelWholeWhenItFails) {
  folder_.write("a.bsp", "old");
  use_room(8);
  EXPECT_EQ(qbsp({"-leaktest", map_}).status, 1);
  EXPECT_TRUE(fs::exists(trail_));
  EXPECT_EQ(qbsp({"-onlyents", map_}).status, 1);
  folder_.write("a.map", "{\n{\n( 0 0 x )");
  const Outcome outcome = qbsp({map_});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("a.map: line 3, column 7"));
  EXPECT_EQ(contents_of(level_), "old");
}

TEST_F(QbspProgram, ReplacesOnlyTheEntitiesWhenAsked) {
  use_room(0);
  qbsp({map_});
  const std::string before = contents_of(level_);
  const std::string old_entities = quake::read_bsp(level_).entities;
  folder_.write("a.map", room_with_gap(8) + "{\n\"classname\" \"monster_dog\"\n}\n");
  EXPECT_EQ(qbsp({"-onlyents", map_}).status, 0);
  quake::Bsp after = quake::read_bsp(level_);
  EXPECT_THAT(after.entities, HasSubstr("monster_dog"));
  after.entities = old_entities;
  EXPECT_TRUE(quake::format_bsp(level_, after) == before);
}

}  // namespace
}  // namespace partita::test
