#include "pipelines/quake/brute_hull.h"

namespace partita::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

constexpr Motion kOddTurn{{0.41, -1.09, 2.65}, {31.7, -7.3, 12.1}};

/// The +x wall is in two halves, the last two brushes, with a slit between them from y = 100 on.
Draft slit_room(double width) {
  Draft draft = room();
  draft.world().erase(draft.world().begin() + 1);
  return draft.add(cuboid({224, 0, 0}, {240, 100, 224})).add(cuboid({224, 100 + width, 0}, {240, 224, 224}));
}

void expect_clear_trails(const Compiled& compiled) {
  const quake::Map map = quake::read_map(compiled.map);
  const BruteHull brute(map, 0);
  for (const quake::Leak& leak : compiled.result.leaks) {
    ASSERT_GE(leak.trail.size(), 2);
    EXPECT_LT(length(leak.trail[0] - leak.entity_origin), 0.01);
    for (std::size_t i = 1; i < leak.trail.size(); ++i)
      EXPECT_EQ(brute.clear_share(leak.trail[i - 1], leak.trail[i], 0), 1) << i;
    // No point inside these rooms has three clear ways out along the axes.
    int ways_out = 0;
    for (int side = 0; side < 6; ++side) {
      Vec3 far = leak.trail.back();
      far[side / 2] += side % 2 == 0 ? -1e4 : 1e4;
      ways_out += brute.clear_share(leak.trail.back(), far, 0) == 1 ? 1 : 0;
    }
    EXPECT_GE(ways_out, 3);
  }
}

TEST(QbspLeak, ThroughAOneUnitGapNamesTheEntityThePlaceAndTheBrushes) {
  for (const Motion& motion : {Motion{}, Motion{{0, 0, 0.6}, {0.3, 7.7, 0}}, kOddTurn}) {
    SCOPED_TRACE(motion.angles.z);
    const Compiled compiled(slit_room(1).move(motion));
    ASSERT_THAT(compiled.result.leaks, SizeIs(1));
    const quake::Leak& leak = compiled.result.leaks[0];
    EXPECT_EQ(leak.classname, "info_player_start");
    EXPECT_EQ(leak.entity_line, compiled.entity_line(1));
    EXPECT_LT(length(leak.entity_origin - motion({40, 40, 32})), 0.01);
    EXPECT_NEAR(leak.width, 1, 0.02);
    const auto along = [&](Vec3 axis) { return dot(leak.opening - motion({}), motion(axis) - motion({})); };
    EXPECT_NEAR(along({1, 0, 0}), 232, 8.1);
    EXPECT_NEAR(along({0, 1, 0}), 100.5, 0.05);
    EXPECT_NEAR(along({0, 0, 1}), 112, 112);
    EXPECT_THAT(leak.brush_lines, testing::IsSupersetOf({compiled.brush_line(5), compiled.brush_line(6)}));
    // The floor and the ceiling border the slit too; the other walls do not.
    for (std::size_t wall = 0; wall < 3; ++wall)
      EXPECT_EQ(std::ranges::count(leak.brush_lines, compiled.brush_line(wall)), 0);
    expect_clear_trails(compiled);
  }
}

/// Returns the width that is reported.
double leak_between_knife_edges(const Motion& motion) {
  Draft draft = slit_room(0);
  draft.world()[5] = prism({{224, 0}, {240, 0}, {232, 100}}, 0, 224);
  draft.world()[6] = prism({{232, 101}, {240, 224}, {224, 224}}, 0, 224);
  const Compiled compiled(draft.move(motion));
  EXPECT_THAT(compiled.result.leaks, SizeIs(1));
  const quake::Leak& leak = compiled.result.leaks.at(0);
  EXPECT_LT(length(cross(leak.opening - motion({232, 100.5, 0}), motion({0, 0, 1}) - motion({}))), 1);
  EXPECT_THAT(leak.brush_lines, testing::IsSupersetOf({compiled.brush_line(5), compiled.brush_line(6)}));
  expect_clear_trails(compiled);
  return leak.width;
}

TEST(QbspLeak, GoesBetweenKnifeEdgesAUnitApart) { EXPECT_NEAR(leak_between_knife_edges({}), 1, 0.25); }

TEST(QbspLeak, GoesBetweenTurnedKnifeEdges) { EXPECT_NEAR(leak_between_knife_edges(kOddTurn), 1, 0.25); }

TEST(QbspLeak, IsNoHairlineCrack) {
  EXPECT_EQ(Compiled(slit_room(0)).result.sealed_cracks, 0);
  for (const Motion& motion : {Motion{}, kOddTurn}) {
    SCOPED_TRACE(motion.angles.z);
    const Compiled compiled(slit_room(0.1).move(motion));
    EXPECT_THAT(compiled.result.leaks, IsEmpty());
    EXPECT_EQ(compiled.result.sealed_cracks, 1);
    EXPECT_TRUE(std::filesystem::exists(compiled.portals));
    EXPECT_EQ(compiled.contents(motion({244, 100.05, 100})), quake::kSolid);
    EXPECT_EQ(compiled.contents(motion({220, 100.05, 100})), quake::kEmpty);
  }
}

TEST(QbspLeak, IsReportedForEachHole) {
  Draft draft = slit_room(1);
  draft.world()[0] = cuboid({-16, 0, 0}, {0, 216, 224});
  draft.world()[4] = cuboid({0, 3, 224}, {224, 224, 240});
  const Compiled compiled(draft);
  std::vector<double> widths;
  for (const quake::Leak& leak : compiled.result.leaks) widths.push_back(std::round(leak.width));
  EXPECT_THAT(widths, testing::UnorderedElementsAre(1, 3, 8));
  expect_clear_trails(compiled);
}

TEST(QbspLeak, IsReportedForEachRoom) {
  Draft draft = slit_room(1);
  const Draft other = slit_room(4).move({.shift = {0, 512, 0}});
  for (const DraftBrush& brush : other.entities[0].brushes) draft.add(brush);
  const Compiled compiled(draft.place("light", {100, 600, 100}));
  std::map<std::string, double> widths;
  for (const quake::Leak& leak : compiled.result.leaks) widths[leak.classname] += std::round(leak.width);
  EXPECT_EQ(widths, (std::map<std::string, double>{{"info_player_start", 1}, {"light", 4}}));
  expect_clear_trails(compiled);
}

TEST(QbspLeak, IsReportedOnceForOneLargeHoleAndManyEntities) {
  Draft draft = cluttered_hall(3);
  draft.world().erase(draft.world().begin() + 5);
  const Compiled compiled(draft);
  EXPECT_THAT(compiled.result.leaks, SizeIs(1));
  for (const quake::Leak& leak : compiled.result.leaks) {
    EXPECT_GT(leak.trail.back().z, 384);
  }
  expect_clear_trails(compiled);
}

TEST(QbspLeak, NamesAnEntityInTheVoid) {
  for (const double x : {250.0, 3000.0}) {
    const Compiled compiled(room().place("light", {x, 100, 100}));
    ASSERT_THAT(compiled.result.leaks, SizeIs(1)) << x;
    EXPECT_EQ(compiled.result.leaks[0].entity_line, compiled.entity_line(2));
    EXPECT_EQ(compiled.result.leaks[0].width, 0);
    EXPECT_THAT(compiled.result.leaks[0].brush_lines, IsEmpty());
    expect_clear_trails(compiled);
  }
  EXPECT_THAT(Compiled(room().place("light", {232, 100, 100})).result.leaks, IsEmpty()) << "one in a wall is not";
}

TEST(QbspLeak, HasATrailThatGoesAroundEveryBrush) {
  std::mt19937 random(3);
  for (int round = 0; round < (kIsOptimised ? 20 : 3); ++round) {
    SCOPED_TRACE(round);
    Draft draft = slit_room(1 + round);
    for (int i = 0; i < 3; ++i) draft.add(random_brush(random, {150, 60.0 * (i + 1), 170}, "rock"));
    const Compiled compiled(draft.move({.angles = Vec3{0.1, 0.2, 0.3} * (round % 4)}));
    EXPECT_THAT(compiled.result.leaks, testing::Not(IsEmpty()));
    expect_clear_trails(compiled);
  }
}

TEST(QbspLeak, LeavesAPlayableLevelAndATrailButNoPortals) {
  const Compiled compiled(slit_room(1));
  EXPECT_EQ(compiled.contents({300, 100, 100}), quake::kEmpty);
  EXPECT_EQ(compiled.contents({100, 100, 100}, 1), quake::kEmpty);
  EXPECT_EQ(compiled.contents({100, 100, 20}, 1), quake::kSolid);
  EXPECT_FALSE(std::filesystem::exists(compiled.portals));
  EXPECT_THAT(contents_of(compiled.folder / "a.pts"), testing::StartsWith("40"));

  const Compiled stopped(slit_room(1), {.stop_at_leak = true});
  EXPECT_FALSE(std::filesystem::exists(stopped.level));
  EXPECT_EQ(contents_of(stopped.folder / "a.pts"), contents_of(compiled.folder / "a.pts"));
}

TEST(QbspLeak, IsStoppedOnlyByWorldSolidAndSky) {
  const auto leaks = [](const std::string& classname, const std::string& texture) {
    return !Compiled(slit_room(32).add(classname, {cuboid({224, 100, 0}, {240, 132, 224}, texture)}))
                .result.leaks.empty();
  };
  for (const char* texture : {"wall", "sky1", "skip"}) EXPECT_FALSE(leaks("func_group", texture)) << texture;
  for (const char* texture : {"clip", "*water", "hint"}) EXPECT_TRUE(leaks("func_group", texture)) << texture;
  for (const char* classname :
       {"func_detail", "func_detail_wall", "func_detail_fence", "func_detail_illusionary", "func_door"}) {
    EXPECT_TRUE(leaks(classname, "wall")) << classname;
  }
}

TEST(QbspLeak, NamesABrushThatLooksLikeAWall) {
  for (const char* classname : {"func_detail", "func_wall"}) {
    Draft draft = room();
    const DraftBrush wall = draft.world()[1];
    draft.world().erase(draft.world().begin() + 1);
    const Compiled compiled(draft.add(classname, {wall}));
    ASSERT_THAT(compiled.result.leaks, SizeIs(1));
    EXPECT_THAT(compiled.result.leaks[0].unsealing_lines, testing::ElementsAre(compiled.brush_line(5)));
    EXPECT_GE(compiled.result.leaks[0].opening.x, 216);
  }
}

TEST(QbspLeak, NamesEveryStrayEntityHoweverFar) {
  const Compiled compiled(room().place("light", {300, 9, 9}).place("light", {9, 900, 9}).place("light", {9, 9, -1e12}));
  EXPECT_THAT(compiled.result.leaks,
              testing::AllOf(SizeIs(3), testing::Each(testing::Field(&quake::Leak::is_stray, true))));
}

}  // namespace
}  // namespace partita::test
