// `partita vis`, run as an editor's compile profile runs it.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "formats/quake/bsp.h"
#include "partita/quake.h"
#include "support/files.h"
#include "support/process.h"

namespace partita::test {
namespace {

using testing::HasSubstr;

class VisProgram : public testing::Test {
 protected:
  VisProgram() { quake::qbsp(source_path("examples/quake/cistern.map"), level_, {}, {}); }

  static Outcome vis(std::vector<std::string> words) {
    words.insert(words.begin(), {PARTITA_PROGRAM, "vis"});
    return run_program(words);
  }

  [[nodiscard]] std::string level_after(std::vector<std::string> flags) const {
    flags.push_back(level_);
    const Outcome outcome = vis(flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return contents_of(level_);
  }

  ScratchFolder folder_;
  std::string level_ = folder_ / "a.v2.bsp";
};

TEST_F(VisProgram, ReportsWhatTheFileHolds) {
  const auto report = nlohmann::json::parse(vis({level_, "--json", "--max-cells", "3"}).out);
  const quake::Bsp bsp = quake::read_bsp(level_);
  EXPECT_EQ(report.at("bytes"), bsp.visibility.size());
  EXPECT_EQ(report.at("leaves"), bsp.models[0].leaf_count);
  EXPECT_LT(report.at("clusters"), report.at("cells"));
  EXPECT_GT(report.at("average_visible"), 1);
  EXPECT_EQ(report.at("rebuilt_portals"), false);
  EXPECT_THAT(vis({level_, "--rebuild-portals"}).out, testing::ContainsRegex("rebuilt [0-9]+ portals.*a leaf sees"));
  EXPECT_THAT(vis({level_, "--opaque-liquids"}).err, HasSubstr("warning"));
}

TEST_F(VisProgram, TakesTheFlagsOfCompileProfiles) {
  const std::string plain = level_after({});
  EXPECT_TRUE(level_after({"-level", "2", "-nostate", "-threads", "1", "-nolog", "-nopercent", "-nocolor", "-verbose",
                           "-basedir", "id1", "-gamedir", "mod", "-fast", "-FAST", "0"}) == plain);
  EXPECT_TRUE(level_after({"-fast"}) == level_after({"--fast"}));
  const std::string silent = level_after({"-noambient"});
  EXPECT_FALSE(silent == plain);
  EXPECT_TRUE(level_after({"-noambientsky", "-noambientwater", "-noambientslime", "-noambientlava"}) == silent);
  EXPECT_FALSE(level_after({"-noambientsky"}) == silent);
}

TEST_F(VisProgram, FindsTheLevelByAnyOfItsNamesUnderItsOwnName) {
  const std::string program = std::filesystem::path(PARTITA_PROGRAM).parent_path() / "quake/vis";
  for (const char* name : {"a.v2.map", "a.v2", "a.v2.prt"}) {
    EXPECT_THAT(run_program({program, "-fast", folder_ / name}).out, HasSubstr("wrote " + level_)) << name;
  }
  const Outcome absent = vis({folder_ / "b"});
  EXPECT_EQ(absent.status, 1);
  EXPECT_THAT(absent.err, HasSubstr("b.bsp"));
}

TEST_F(VisProgram, NamesAFlagThatItCannotUse) {
  for (std::vector<std::string> words : std::vector<std::vector<std::string>>{
           {"-phsonly"}, {"-level", "5"}, {"--max-cells", "0"}, {"--fast", "--tight"}}) {
    const std::string flag = words[0];
    words.push_back(level_);
    const Outcome outcome = vis(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(flag));
  }
}

TEST_F(VisProgram, TakesTheTreeOfAnOpenMesh) {
  const std::string tree = folder_ / "house.pbsp";
  ASSERT_EQ(run_program({PARTITA_PROGRAM, "build", source_path("examples/house.obj"), "-o", tree}).status, 0);
  const auto report = nlohmann::json::parse(vis({tree, "--json", "--cell-budget", "16"}).out);
  EXPECT_EQ(report.at("pvs_cells"), "occluders");
  EXPECT_LT(report.at("average_visible"), report.at("pvs_leaves"));
  EXPECT_THAT(vis({tree, "--cells", "leaves"}).err, HasSubstr("--tree solid-leaf"));
  EXPECT_THAT(vis({tree, "--see-through", "fog"}).err, HasSubstr("no material or object \"fog\""));
  EXPECT_THAT(vis({level_, "--cell-budget", "9"}).err, HasSubstr("only for a .pbsp"));
}

}  // namespace
}  // namespace partita::test
