// Visibility for compiled levels: which portals it uses, and what it writes.
#include <gmock/gmock.h>

#include <set>

#include "formats/quake/portals.h"
#include "partita/quake.h"
#include "partita/quake_vis.h"
#include "pipelines/quake/portal_fit.h"
#include "support/files.h"
#include "support/quakecheck.h"
#include "support/rooms.h"

namespace partita::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

/// Decoded as an engine does. Entry i is for leaf i + 1.
std::vector<bool> leaves_seen(const quake::Bsp& bsp, std::size_t leaf) {
  std::vector<bool> seen;
  for (auto at = static_cast<std::size_t>(bsp.leaves[leaf].visibility_offset);
       seen.size() < bsp.models[0].leaf_count;) {
    const unsigned byte = bsp.visibility.at(at++);
    const unsigned repeats = byte == 0 ? bsp.visibility.at(at++) : 1;
    for (unsigned bit = 0; bit < 8 * repeats; ++bit) seen.push_back((byte >> bit % 8) % 2 != 0);
  }
  return seen;
}

constexpr Vec3 kHallStart{32, 32, 32};
constexpr Vec3 kHallEnd{480, 32, 32};

/// A hall along x, 512 units long, with one player at each end.
std::string hall_with(const std::string& brushes, const std::string& entities = "", double ceiling_end = 512) {
  std::string text = "{\n\"classname\" \"worldspawn\"\n" + box_brush({-16, 0, 0}, {0, 128, 128}) +
                     box_brush({512, 0, 0}, {528, 128, 128}) + box_brush({0, -16, 0}, {512, 0, 128}) +
                     box_brush({0, 128, 0}, {512, 144, 128}) + box_brush({0, 0, -16}, {512, 128, 0}) +
                     box_brush({0, 0, 128}, {ceiling_end, 128, 144}) + brushes + "}\n" + entities;
  for (const Vec3 place : {kHallStart, kHallEnd}) {
    text += fmt::format("{{\n\"classname\" \"info_player_start\"\n\"origin\" \"{} {} {}\"\n}}\n", place.x, place.y,
                        place.z);
  }
  return text;
}

std::string screen(std::string_view texture, double width = 128) {
  return box_brush({248, 0, 0}, {264, width, 128}, texture);
}

class LevelVis : public testing::Test {
 protected:
  void compile(const std::string& map) const { quake::qbsp(folder_.write("a.map", map), level_, {}, {}); }
  void compile_example() const {
    quake::qbsp(source_path("examples/quake/cistern.map"), level_, {.brush_list = true}, {});
  }

  void use_reference(const std::string& name) const {
    for (const std::string extension : {".bsp", ".prt"}) {
      folder_.write("a" + extension, contents_of(reference_ / (name + extension)));
    }
  }

  [[nodiscard]] bool ends_see_each_other(const quake::LevelVisOptions& options) const {
    quake::vis(level_, options);
    const quake::Bsp bsp = quake::read_bsp(level_);
    const quake::WorldTree tree(level_, bsp);
    return leaves_seen(bsp, tree.leaf_at(kHallStart))[tree.leaf_at(kHallEnd) - 1];
  }

  /// The message of a run that must fail and leave the level alone.
  [[nodiscard]] std::string refusal(const Context& context = {}) const {
    const std::string before = contents_of(level_);
    std::string message = error_from([&] { return quake::vis(level_, {}, context); });
    EXPECT_TRUE(contents_of(level_) == before);
    return message;
  }

  ScratchFolder folder_;
  fs::path level_ = folder_ / "a.bsp";
  fs::path portals_ = folder_ / "a.prt";
  fs::path reference_ = shared_path("corpus/quake/reference");
  quake::LevelVisOptions rebuilding_{.use_portal_file = false};
};

class ReferenceVis : public LevelVis, public testing::WithParamInterface<const char*> {};

TEST_P(ReferenceVis, HidesNoSightLineWithOrWithoutThePortalFile) {
  SKIP_WITHOUT(reference_);
  SKIP_WITHOUT(kQuakecheck);
  use_reference(GetParam());
  EXPECT_TRUE(quake::vis(level_).read_portal_file);
  EXPECT_EQ(culled_sight_lines(level_, 20'000), 0);
  fs::remove(portals_);
  EXPECT_FALSE(quake::vis(level_).read_portal_file);
  EXPECT_EQ(culled_sight_lines(level_, 20'000), 0);
}

TEST_P(ReferenceVis, HidesNoSightLineOfOurOwnCompile) {
  SKIP_WITHOUT(reference_);
  SKIP_WITHOUT(kQuakecheck);
  quake::qbsp(reference_ / ".." / (std::string(GetParam()) + ".map"), level_, {.collision_hulls = false}, {});
  for (const quake::LevelVisOptions& options : {quake::LevelVisOptions{}, rebuilding_}) {
    quake::vis(level_, options);
    EXPECT_EQ(culled_sight_lines(level_, 20'000), 0);
  }
}

TEST_P(ReferenceVis, ALeafHearsWhatTheReferenceDoesIfItSeesTheSame) {
  SKIP_WITHOUT(reference_);
  use_reference(GetParam());
  const quake::Bsp theirs = quake::read_bsp(level_);
  quake::vis(level_);
  const quake::Bsp ours = quake::read_bsp(level_);
  std::size_t compared = 0;
  for (std::size_t leaf = 1; leaf <= ours.models[0].leaf_count; ++leaf) {
    if (leaves_seen(ours, leaf) != leaves_seen(theirs, leaf)) continue;
    ASSERT_EQ(ours.leaves[leaf].ambient, theirs.leaves[leaf].ambient) << leaf;
    ++compared;
  }
  EXPECT_GT(compared, 10);
}

INSTANTIATE_TEST_SUITE_P(SmallMaps, ReferenceVis, testing::Values("lq_e0m9", "dm4", "lq_e0m1"),
                         [](const auto& map) { return std::string(map.param); });

TEST_F(LevelVis, EveryReferencePortalFileFitsItsLevelAsItIsWound) {
  SKIP_WITHOUT(reference_);
  for (const fs::path& path : fs::directory_iterator(reference_)) {
    if (path.extension() != ".prt") continue;
    const quake::Bsp bsp = quake::read_bsp(fs::path(path).replace_extension(".bsp"));
    const quake::PortalFile written = quake::read_portals(path);
    quake::PortalFile fitted = written;
    EXPECT_EQ(quake::fit_portals(bsp, quake::WorldTree(path, bsp), fitted), std::nullopt) << path;
    EXPECT_TRUE(fitted.portals == written.portals) << path;
    for (std::size_t i = 0; i < written.corners.size(); ++i)
      ASSERT_LT(length(fitted.corners[i] - written.corners[i]), 0.1) << path;
  }
}

TEST_F(LevelVis, ChangesOnlyRowsAndSoundsAndStoresEqualRowsOnce) {
  compile_example();
  const std::string before = contents_of(level_);
  const quake::VisResult result = quake::vis(level_);
  quake::Bsp bsp = quake::read_bsp(level_);
  EXPECT_EQ(result.bytes, bsp.visibility.size());
  std::set<std::vector<bool>> rows;
  std::set<std::int32_t> offsets;
  double visible = 0;
  for (std::size_t leaf = 1; leaf <= result.leaves; ++leaf) {
    const std::vector<bool> row = leaves_seen(bsp, leaf);
    EXPECT_TRUE(row[leaf - 1]);
    visible += static_cast<double>(std::count(row.begin(), row.end(), true));
    rows.insert(row);
    offsets.insert(std::exchange(bsp.leaves[leaf].visibility_offset, -1));
    bsp.leaves[leaf].ambient = {};
  }
  EXPECT_EQ(rows.size(), offsets.size());
  EXPECT_DOUBLE_EQ(result.average_visible, visible / result.leaves);
  bsp.visibility.clear();
  EXPECT_FALSE(bsp.extensions.empty());
  EXPECT_TRUE(quake::format_bsp(level_, bsp) == before);
}

TEST_F(LevelVis, TheResultDependsOnNeitherOldRowsNorThreadsNorWinding) {
  compile_example();
  quake::vis(level_);
  const std::string first = contents_of(level_);

  // The visibility lump, which is the fifth, shrinks to one byte: most leaves now point past its end.
  folder_.write("a.bsp", std::string(first).replace(4 + 4 * 8 + 4, 4, std::string("\1\0\0\0", 4)));
  ASSERT_THAT(error_from([&] { return quake::read_bsp(level_); }), HasSubstr("visibility"));
  quake::PortalFile file = quake::read_portals(portals_);
  for (std::size_t i = 0; i < file.portals.size(); i += 2) {
    std::swap(file.portals[i].clusters[0], file.portals[i].clusters[1]);
  }
  folder_.write("a.prt", quake::format_portals(file));
  quake::vis(level_, {}, {.threads = 1});
  EXPECT_TRUE(contents_of(level_) == first);
}

TEST_F(LevelVis, RebuiltPortalsSeeThroughFencesButNotWallsOrSky) {
  for (const char* texture : {"brick", "sky1"}) {
    compile(hall_with(screen(texture)));
    EXPECT_FALSE(ends_see_each_other(rebuilding_)) << texture;
  }
  for (const char* kind : {"func_detail_fence", "func_detail_wall", "func_detail"}) {
    compile(hall_with("", fmt::format("{{\n\"classname\" \"{}\"\n{}}}\n", kind, screen("{grate"))));
    EXPECT_TRUE(ends_see_each_other({})) << kind;
    EXPECT_TRUE(ends_see_each_other(rebuilding_)) << kind;
  }
}

TEST_F(LevelVis, RebuiltPortalsSeeThroughSolidThatHasALeafOfItsOwn) {
  compile(hall_with(screen("*water0")));
  quake::Bsp bsp = quake::read_bsp(level_);
  for (quake::BspLeaf& leaf : bsp.leaves) {
    if (leaf.contents == quake::kWater) leaf.contents = quake::kSolid;
  }
  quake::write_bsp(level_, bsp);
  EXPECT_TRUE(ends_see_each_other({.use_portal_file = false, .see_through_liquids = false}));
}

TEST_F(LevelVis, RebuiltPortalsSeeThroughLiquidsUnlessToldNotTo) {
  compile(hall_with(screen("*water0")));
  EXPECT_TRUE(ends_see_each_other(rebuilding_));
  EXPECT_FALSE(ends_see_each_other({.use_portal_file = false, .see_through_liquids = false}));
}

TEST_F(LevelVis, EachSurfaceHasItsSoundWhichCanBeLeftOut) {
  using Levels = std::array<std::uint8_t, 4>;
  struct Case {
    const char* texture;
    bool quake::AmbientSounds::*wanted;
    Levels levels;
  };
  for (const Case& one : {Case{"*WATER0", &quake::AmbientSounds::water, {255, 0, 0, 0}},
                          Case{"*04water1", &quake::AmbientSounds::water, {255, 0, 0, 0}},
                          Case{"*slime0", &quake::AmbientSounds::slime, {255, 0, 0, 0}},
                          Case{"sky4", &quake::AmbientSounds::sky, {0, 255, 0, 0}},
                          Case{"*lava1", &quake::AmbientSounds::lava, {0, 0, 0, 255}},
                          Case{"*teleport", &quake::AmbientSounds::water, {}}}) {
    compile(hall_with(screen("brick") + box_brush({100, 0, 0}, {200, 128, 16}, one.texture)));
    for (const bool is_wanted : {true, false}) {
      quake::LevelVisOptions options;
      options.ambient.*one.wanted = is_wanted;
      quake::vis(level_, options);
      const quake::Bsp bsp = quake::read_bsp(level_);
      const quake::WorldTree tree(level_, bsp);
      EXPECT_EQ(bsp.leaves[tree.leaf_at(kHallStart)].ambient, is_wanted ? one.levels : Levels{}) << one.texture;
      EXPECT_EQ(bsp.leaves[tree.leaf_at(kHallEnd)].ambient, Levels{}) << one.texture;
    }
  }
}

TEST_F(LevelVis, PortalsOfAnotherLevelAreRefused) {
  compile(hall_with(screen("brick", 64)));
  const std::string narrow = contents_of(portals_);
  compile_example();
  folder_.write("a.prt", narrow);
  EXPECT_THAT(refusal(),
              AllOf(HasSubstr("a.prt: it belongs to another level"), HasSubstr("leaves, and the level has")));

  // The same counts: a wall has been shortened, or moved.
  for (const std::string& wall : {screen("brick", 60), box_brush({250, 0, 0}, {266, 64, 128})}) {
    compile(hall_with(wall));
    folder_.write("a.prt", narrow);
    EXPECT_THAT(refusal(), AllOf(HasSubstr("it belongs to another level"), HasSubstr(": portal ")));
  }
}

TEST_F(LevelVis, APortalThatReachesFarOutsideIsRefused) {
  compile_example();
  quake::PortalFile file = quake::read_portals(portals_);
  file.corners[0].z = 1e9;
  folder_.write("a.prt", quake::format_portals(file));
  EXPECT_THAT(refusal(), HasSubstr("reaches outside the level"));
}

TEST_F(LevelVis, PortalsThatAreCutShortAnywhereAreRefused) {
  compile_example();
  const std::string whole = contents_of(portals_);
  for (std::size_t size = 0; size < whole.size() - 2; size += size < 20 ? 1 : whole.size() / 40) {
    folder_.write("a.prt", whole.substr(0, size));
    EXPECT_THAT(refusal(), HasSubstr("incomplete")) << size;
  }
}

TEST_F(LevelVis, ALeakIsRefusedButAnUnfilledSealedLevelIsNot) {
  compile(hall_with("", "", 500));
  EXPECT_THAT(refusal(), AllOf(HasSubstr("a.bsp: the level leaks"), HasSubstr("(32 32 32)"), HasSubstr("a.pts")));
  fs::remove(folder_ / "a.pts");
  EXPECT_THAT(refusal(), AllOf(HasSubstr("the level leaks"), testing::Not(HasSubstr("a.pts"))));
  quake::qbsp(folder_.write("a.map", hall_with("")), level_, {.fill = false}, {});
  EXPECT_TRUE(ends_see_each_other({}));
}

TEST_F(LevelVis, OpenSpaceLeftInAFilledOutsideIsNoLeak) {
  compile(hall_with(""));
  fs::remove(portals_);
  quake::Bsp bsp = quake::read_bsp(level_);
  // The last wall goes far away, so that the hall runs out of the level's bounds.
  bsp.planes[bsp.nodes.back().plane].distance += bsp.nodes.back().children[0] == slot_of_leaf(0) ? 4096 : -4096;
  quake::write_bsp(level_, bsp);
  EXPECT_TRUE(ends_see_each_other({}));
}

TEST_F(LevelVis, StoppingAtAnyStageLeavesTheLevelAsItWas) {
  compile_example();
  const std::string before = contents_of(level_);
  std::set<std::string> stages;
  const auto note = [&](std::string_view stage, double /*done*/) {
    stages.emplace(stage);
    return true;
  };
  quake::vis(level_, {}, {.on_progress = note});
  folder_.write("a.bsp", before);
  EXPECT_GT(stages.size(), 1);
  for (const std::string& last : stages) {
    EXPECT_EQ(refusal({.on_progress = [&](std::string_view stage, double /*done*/) { return stage != last; }}),
              "cancelled");
  }
}

}  // namespace
}  // namespace partita::test
