// Each rule of docs/quake.md, on a tiny map.
#include <numbers>

#include "formats/quake/face_keys.h"
#include "formats/quake/portals.h"
#include "pipelines/quake/brute_hull.h"

namespace partita::test {
namespace {

constexpr Vec3 kUp{0, 0, 1};
constexpr double kFloorArea = 224 * 224;
constexpr double kCrateSide = 64 * 64;
constexpr Vec3 kInCrate{128, 128, 32};

/// It stands on the floor of `room()`.
DraftBrush crate(const std::string& texture = "crate") { return cuboid({96, 96, 0}, {160, 160, 64}, texture); }

std::string format_of_portals(const Compiled& compiled) { return contents_of(compiled.portals).substr(0, 4); }

TEST(QbspRule, ARoomIsSixFacesAndOneLeafWithTheOutsideFilled) {
  const Compiled level(room());
  EXPECT_EQ(level.bsp.faces.size(), 6);
  EXPECT_EQ(level.bsp.models[0].leaf_count, 1);
  EXPECT_EQ(level.seen({9, 9, 0}, kUp), "floor");
  EXPECT_EQ(level.contents({250, 9, 9}), quake::kSolid);
  EXPECT_EQ(Compiled(room(), {.fill = false}).contents({250, 9, 9}), quake::kEmpty);
}

TEST(QbspRule, LiquidsAreDrawnFromBothSidesAndStopNobody) {
  for (const auto& [name, contents] : std::map<std::string, int>{{"*water0", quake::kWater},
                                                                 {"*TELEPORT", quake::kWater},
                                                                 {"*Slime1", quake::kSlime},
                                                                 {"*LAVA1", quake::kLava}}) {
    const Compiled level(room().add(crate(name)));
    EXPECT_EQ(level.contents(kInCrate), contents);
    EXPECT_EQ(level.contents(kInCrate, 1), quake::kEmpty);
    EXPECT_EQ(level.seen({128, 128, 64}, kUp), lower_case(name));
    EXPECT_EQ(level.seen({128, 128, 64}, -kUp), lower_case(name));
    EXPECT_EQ(level.seen({128, 128, 0}, kUp), "floor");
    EXPECT_EQ(level.area(lower_case(name)), 10 * kCrateSide);
  }
}

TEST(QbspRule, LiquidsBlockTheViewOnlyWhenAsked) {
  const Draft pool = room().add(cuboid({0, 0, 0}, {224, 224, 64}, "*water"));
  const Compiled clear(pool);
  EXPECT_EQ(format_of_portals(clear), "PRT2");
  EXPECT_EQ(quake::read_portals(clear.portals).cluster_count, 1);
  const Compiled opaque(pool, {.see_through_liquids = false});
  EXPECT_EQ(format_of_portals(opaque), "PRT1");
  EXPECT_EQ(quake::read_portals(opaque.portals).cluster_count, 2);
  EXPECT_THAT(quake::read_portals(opaque.portals).portals, testing::IsEmpty());
  EXPECT_EQ(opaque.areas(), clear.areas());
}

TEST(QbspRule, TheFirstFaceDecidesWhatFillsABrush) {
  DraftBrush brush = crate();
  brush[1].texture = "*lava";
  EXPECT_EQ(Compiled(room().add(brush)).contents(kInCrate), quake::kSolid);
  std::swap(brush[0], brush[1]);
  EXPECT_EQ(Compiled(room().add(brush)).contents(kInCrate), quake::kLava);
}

TEST(QbspRule, SkyHasItsOwnContentsAndStopsPlayers) {
  Draft draft = room();
  draft.world()[5] = cuboid({0, 0, 224}, {224, 224, 240}, "SKY4");
  const Compiled level(draft);
  EXPECT_EQ(level.contents({99, 99, 230}), quake::kSky);
  EXPECT_EQ(level.contents({99, 99, 200}, 1), quake::kSolid);
  EXPECT_EQ(level.seen({99, 99, 224}, -kUp), "sky4");
  EXPECT_EQ(level.area("sky4"), kFloorArea);
}

TEST(QbspRule, ClipIsOnlyInTheCollisionHulls) {
  for (const char* classname : {"func_group", "func_detail"}) {
    const Compiled level(room().add(classname, {crate("CLIP")}));
    EXPECT_EQ(level.bsp.faces.size(), 6);
    EXPECT_EQ(level.contents(kInCrate), quake::kEmpty);
    for (const std::size_t hull : {1U, 2U}) {
      EXPECT_EQ(level.contents({128, 128, 87.9}, hull), quake::kSolid);
      EXPECT_EQ(level.contents({128, 128, 88.1}, hull), quake::kEmpty);
    }
  }
}

TEST(QbspRule, SkipIsNotDrawnButKeepsItsContents) {
  for (const auto& [name, contents] : std::map<std::string, int>{{"skip", quake::kSolid},
                                                                 {"*waterskip", quake::kWater},
                                                                 {"*slimeskip", quake::kSlime},
                                                                 {"*lavaskip", quake::kLava}}) {
    const Compiled level(room().add(crate(name)));
    EXPECT_EQ(level.contents(kInCrate), contents);
    EXPECT_THAT(level.areas(), testing::ElementsAre(testing::Key("floor"), testing::Key("wall")));
  }
  DraftBrush lidless = crate();
  lidless[0].texture = "skip";
  EXPECT_EQ(Compiled(room().add(lidless)).area("crate"), 4 * kCrateSide);
}

TEST(QbspRule, AHintFaceBecomesAPortal) {
  DraftBrush hint = cuboid({0, 0, 50}, {224, 224, 77}, "hintskip");
  hint[0].texture = "hint";
  const Compiled level(room().add(hint));
  EXPECT_EQ(level.contents({99, 99, 60}), quake::kEmpty);
  EXPECT_EQ(level.areas(), Compiled(room()).areas());
  EXPECT_EQ(format_of_portals(level), "PRT1");
  const quake::PortalFile file = quake::read_portals(level.portals);
  ASSERT_EQ(file.portals.size(), 1);
  for (const Vec3 corner : file.corners) EXPECT_EQ(corner.z, 77);
  EXPECT_EQ(length(Outline{file.corners}.area()), kFloorArea);
}

TEST(QbspRule, AnOriginBrushOrATargetBecomesTheOriginOfAModel) {
  const Draft hinged = room().add("func_door", {cuboid({88, 92, 8}, {104, 108, 24}, "origin"), crate()});
  const Draft rotating = room()
                             .add("rotate_object", {crate()}, R"("target" "pin")")
                             .place("info_rotate", {96, 100, 16}, R"("targetname" "pin")");
  for (const Draft& draft : {hinged, rotating}) {
    const Compiled level(draft);
    const Vec3 pivot{96, 100, 16};
    EXPECT_EQ(origin_of(level.entities().at(2)), pivot);
    EXPECT_EQ(level.entities()[2].value_of("model"), "*1");
    EXPECT_EQ(level.area("crate"), 6 * kCrateSide);
    EXPECT_EQ(level.area("origin"), 0);
    EXPECT_EQ(level.contents(Vec3{97, 97, 1} - pivot, 0, 1), quake::kSolid);
    EXPECT_EQ(level.contents(Vec3{95, 97, 15} - pivot, 0, 1), quake::kEmpty);
    EXPECT_EQ(level.contents(Vec3{81, 97, 1} - pivot, 1, 1), quake::kSolid);
    EXPECT_EQ(level.contents(Vec3{79, 97, 1} - pivot, 1, 1), quake::kEmpty);
  }
}

TEST(QbspRule, ModelsAreNumberedInFileOrderAndTheirLiquidsAreSolid) {
  const Compiled level(room()
                           .add("func_wall", {crate("*water")})
                           .add("func_group", {})
                           .add("trigger_relay", {})
                           .add("anything", {crate("clip")}));
  std::vector<std::string> models;
  for (const quake::Entity& entity : level.entities()) models.emplace_back(entity.value_of("model"));
  EXPECT_THAT(models, testing::ElementsAre("", "", "*1", "", "*2"));
  EXPECT_EQ(level.contents(kInCrate), quake::kEmpty);
  EXPECT_EQ(level.contents(kInCrate, 0, 1), quake::kSolid);
  EXPECT_EQ(level.contents(kInCrate, 0, 2), quake::kEmpty);
  EXPECT_EQ(level.contents(kInCrate, 1, 2), quake::kSolid);
}

TEST(QbspRule, EachDetailClassCutsAndCollidesInItsOwnWayAndBlocksNoView) {
  struct Case {
    const char* classname;
    int contents;
    double floor;
  };
  for (const Case& detail :
       {Case{"func_detail", quake::kSolid, kFloorArea - kCrateSide},
        Case{"func_detail_wall", quake::kSolid, kFloorArea}, Case{"func_detail_fence", quake::kSolid, kFloorArea},
        Case{"func_detail_illusionary", quake::kEmpty, kFloorArea}}) {
    SCOPED_TRACE(detail.classname);
    const Draft draft = room().add(detail.classname, {crate()});
    const Compiled level(draft);
    for (const std::size_t hull : {0U, 1U, 2U}) EXPECT_EQ(level.contents(kInCrate, hull), detail.contents);
    EXPECT_EQ(level.area("floor"), detail.floor);
    EXPECT_EQ(level.area("crate"), 5 * kCrateSide);
    EXPECT_EQ(level.seen({128, 128, 64}, kUp), "crate");
    EXPECT_EQ(level.entities().size(), 2);
    EXPECT_EQ(format_of_portals(level), "PRT2");
    EXPECT_EQ(quake::read_portals(level.portals).cluster_count, 1);
    EXPECT_EQ(Compiled(draft, {.omit_detail = true}).bsp.faces.size(), 6);
  }
  const Compiled structure(room().add(crate()));
  EXPECT_EQ(format_of_portals(structure), "PRT1");
  EXPECT_GT(quake::read_portals(structure.portals).cluster_count, 4);
}

TEST(QbspRule, ACoveredFaceGoesBehindAWallButStaysBehindAFence) {
  const DraftBrush carpet = cuboid({0, 0, 0}, {224, 224, 4}, "{grate");
  EXPECT_EQ(Compiled(room().add("func_detail_wall", {carpet})).area("floor"), 0);
  const Compiled level(room().add("func_detail_fence", {carpet}));
  EXPECT_EQ(level.area("floor"), kFloorArea);
  EXPECT_EQ(level.listed_texture(level.leaf_at({99, 99, 9}), {99, 99, 0}, -kUp), "floor");
}

TEST(QbspRule, MirrorInsideAddsInwardFaces) {
  const DraftBrush cloud = moved(crate(), {.shift = {0, 0, 64}});
  EXPECT_EQ(Compiled(room().add("func_detail_illusionary", {cloud})).seen({128, 128, 128}, -kUp), "");
  for (const char* classname : {"func_detail_illusionary", "func_detail_fence", "func_wall"}) {
    EXPECT_EQ(Compiled(room().add(classname, {cloud})).area("crate"), 6 * kCrateSide) << classname;
    EXPECT_EQ(Compiled(room().add(classname, {cloud}, R"("_mirrorinside" "1")")).area("crate"), 12 * kCrateSide)
        << classname;
  }
  EXPECT_EQ(
      Compiled(room().add("func_detail_illusionary", {cloud}, R"("_mirrorinside" "1")")).seen({128, 128, 128}, -kUp),
      "crate");
}

TEST(QbspRule, TheLaterOfTwoCoplanarFacesIsDrawn) {
  const DraftBrush patch = cuboid({96, 96, -8}, {160, 160, 0}, "patch");
  const Compiled later(room().add(patch));
  EXPECT_EQ(later.seen({128, 128, 0}, kUp), "patch");
  EXPECT_EQ(later.area("floor"), kFloorArea - kCrateSide);
  Draft draft = room();
  draft.world().insert(draft.world().begin(), patch);
  EXPECT_EQ(Compiled(draft).areas(), Compiled(room()).areas());
}

TEST(QbspRule, FacesMergeUnlessTheirLightingKeysDiffer) {
  const DraftBrush half = cuboid({0, 0, -16}, {100, 224, 0}, "floor");
  EXPECT_EQ(Compiled(room().add("func_group", {half}, R"("_tb_name" "half")")).face_count("floor"), 1);
  const Compiled level(room().add("func_group", {half}, R"("_minlight" "50")"));
  EXPECT_EQ(level.face_count("floor"), 2);
  const quake::FaceKeys keys = quake::load_face_keys(level.level, level.bsp);
  for (std::size_t face = 0; face < level.bsp.faces.size(); ++face) {
    EXPECT_EQ(keys.set_of_face[face] != 0, level.outline(level.bsp.faces[face]).holds({50, 99, 0}));
  }
}

/// In texels.
double widest_face(const Level& level, const std::string& texture) {
  double widest = 0;
  for (const quake::BspFace& face : level.bsp.faces) {
    if (level.texture(face) != texture) continue;
    const auto& [s, t] = level.bsp.texinfos[face.texinfo].axes;
    Box box;
    for (const Vec3 corner : level.outline(face).corners)
      box.add(Vec3{dot(corner, s.direction.as<double>()), dot(corner, t.direction.as<double>()), 0});
    widest = std::max({widest, box.size().x, box.size().y});
  }
  return widest;
}

TEST(QbspRule, OnlyLitFacesAreSubdivided) {
  Draft draft = room({3, 5, 0}, {1003, 705, 224}).add(cuboid({3, 5, 0}, {1003, 705, 8}, "*water"));
  draft.world()[5] = cuboid({3, 5, 224}, {1003, 705, 240}, "sky1");
  const Compiled usual(draft);
  EXPECT_THAT(widest_face(usual, "floor"), testing::AllOf(testing::Gt(128), testing::Le(256)));
  EXPECT_LE(usual.face_count("floor"), 5 * 3);
  EXPECT_EQ(usual.area("floor"), 1000 * 700);
  EXPECT_LE(widest_face(usual, "*water"), 256);
  EXPECT_EQ(usual.face_count("sky1"), 1);
  EXPECT_EQ(Compiled(draft, {.lit_liquids = false}).face_count("*water"), 2);
  EXPECT_LE(widest_face(Compiled(draft, {.subdivide = 64}), "floor"), 80);
  EXPECT_EQ(Compiled(draft, {.subdivide = 0}).face_count("floor"), 1);
}

int t_junctions(const Level& level) {
  int count = 0;
  for (const quake::BspEdge& edge : std::span(level.bsp.edges).subspan(1)) {
    const Vec3 a = level.bsp.vertices[edge.vertices[0]].as<double>();
    const Vec3 way = level.bsp.vertices[edge.vertices[1]].as<double>() - a;
    for (const Vec3f vertex : level.bsp.vertices) {
      const double along = dot(vertex.as<double>() - a, normalized(way));
      count +=
          along > 0.05 && along < length(way) - 0.05 && length(cross(vertex.as<double>() - a, normalized(way))) < 0.005
              ? 1
              : 0;
    }
  }
  return count;
}

TEST(QbspRule, NoVertexLiesInsideAnEdge) { EXPECT_EQ(t_junctions(Compiled(cluttered_hall(2))), 0); }

TEST(QbspRule, NoFaceHasOver64Edges) {
  Draft draft = room();
  for (int i = 0; i < 112; i += 2) draft.add(cuboid({2.0 * i, -16, 0}, {2.0 * i + 2, 0, 224}, "stripe"));
  std::vector<Vec2> circle(100);
  for (std::size_t i = 0; i < circle.size(); ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / 100;
    circle[i] = Vec2{140, 140} + Vec2{std::cos(angle), std::sin(angle)} * 64;
  }
  const Compiled level(draft.add(prism(circle, 100, 120, "disc")));
  for (const quake::BspFace& face : level.bsp.faces) EXPECT_LE(face.surfedges.count, 64);
  EXPECT_EQ(level.area("floor"), kFloorArea);
  EXPECT_NEAR(level.area("disc"),
              100 * 64 * 64 * std::sin(std::numbers::pi / 50) + 100 * 20 * 128 * std::sin(std::numbers::pi / 100), 2);
  EXPECT_EQ(t_junctions(level), 0);
}

TEST(QbspRule, Bsp2IsWrittenWhenAskedOrWhenACountOverflows) {
  EXPECT_EQ(Compiled(room()).bsp.format, quake::BspFormat::kBsp29);
  EXPECT_EQ(Compiled(room(), {.bsp2 = true}).bsp.format, quake::BspFormat::kBsp2);

  const Draft large = room({-3000, -3000, 0}, {3000, 3000, 128});
  const Compiled level(large, {.subdivide = 32});
  EXPECT_GT(level.bsp.faces.size(), 65535);
  EXPECT_EQ(level.bsp.format, quake::BspFormat::kBsp2);
  EXPECT_THAT(level.warnings, testing::Contains(testing::HasSubstr("BSP2")));
  const std::string before = contents_of(level.level);
  EXPECT_THAT(error_from([&] { return quake::qbsp(level.map, level.level, {.allow_bsp2 = false, .subdivide = 32}); }),
              testing::HasSubstr("-bsp2"));
  EXPECT_TRUE(contents_of(level.level) == before);
}

TEST(QbspRule, ABadBrushIsAWarningWithItsLineAndTheRestCompiles) {
  DraftBrush repeated = crate();
  repeated.push_back(repeated[2]);
  DraftBrush collinear = crate();
  collinear.push_back({{{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}}, "crate"});
  DraftBrush open = cuboid({8, 8, 100}, {16, 16, 108});
  open.pop_back();
  DraftBrush flat = crate();
  flat[0] = crate()[1];
  std::ranges::reverse(flat[0].points);
  DraftBrush inside_out = crate();
  for (DraftSide& side : inside_out) std::ranges::reverse(side.points);
  const Compiled level(room().add(repeated).add(collinear).add(flat).add(inside_out).add(open).add(DraftBrush{}));
  const auto expect_warning = [&](std::uint32_t line, const char* cause) {
    EXPECT_THAT(level.warnings,
                testing::Contains(testing::ContainsRegex(fmt::format("line {}[^0-9].*{}", line, cause))));
  };
  expect_warning(level.brush_line(6) + 7, "repeats the plane");
  expect_warning(level.brush_line(7) + 7, "on one line");
  expect_warning(level.brush_line(8), "no volume");
  expect_warning(level.brush_line(9), "no volume");
  expect_warning(level.brush_line(10), "open");
  expect_warning(level.brush_line(11), "left out");
  EXPECT_EQ(level.areas(), Compiled(room().add(crate())).areas());
}

TEST(QbspRule, AFenceThatRestsOnWaterLeavesItsSurface) {
  Draft draft = room().add(cuboid({0, 0, 0}, {224, 224, 32}, "*water"));
  const Compiled level(draft.add("func_detail_fence", {cuboid({96, 96, 32}, {160, 160, 36}, "{grate")}));
  EXPECT_EQ(level.listed_texture(level.leaf_at({128, 128, 40}), {128, 128, 32}, -kUp), "*water");
  // From below, the fence's own face is in its place.
  EXPECT_EQ(level.area("*water"), 2 * kFloorArea - kCrateSide);
}

TEST(QbspRule, FacesThatCrossAtATinyAngleLeaveNoHole) {
  // Each tile's top is within the slack of the slab's, which is itself far from their plane at its ends.
  for (const double tilt : {2e-4, -2e-4, 6e-4}) {
    Draft draft = room();
    for (int tile = 0; tile < 5; ++tile)
      draft.add(cuboid({102.0 + 4 * tile, 100, 0}, {106.0 + 4 * tile, 120, 8}, "tile"));
    const Compiled level(draft.add(moved(cuboid({-120, -120, -12}, {120, 120, 0}), {{0, tilt, 0}, {112, 112, 8}})));
    for (int x = 96; x < 128; ++x) EXPECT_NE(level.seen({x + 0.5, 110, 8}, kUp), "") << tilt << " at " << x;
  }
}

TEST(QbspRule, AnAbsurdTextureScaleIsResetWithAWarning) {
  for (const std::string numbers : {"0 0 0 0.001 0.001", "0 0 0 1e-30 1", "1e12 0 0 1 1"}) {
    std::string text = room().text();
    text.replace(text.find("floor 0 0 0 1 1"), 15, "floor " + numbers);
    const ScratchFolder folder;
    const Compiled level(folder.write("a.map", text));
    EXPECT_THAT(level.warnings, testing::Contains(testing::HasSubstr("the texture's scale is too small"))) << numbers;
    EXPECT_EQ(level.bsp.faces.size(), 6);
  }
}

TEST(QbspRule, AModelMayBeFarFromWhatItTurnsAbout) {
  Draft draft = room({6900, 0, 0}, {7124, 224, 224});
  draft.add("rotate_object", {moved(crate(), {.shift = {6900, 0, 0}})}, R"("target" "pivot")");
  const Compiled level(draft.place("info_rotate", {-8000, 0, 0}, R"("targetname" "pivot" "_nofill" "1")"));
  EXPECT_EQ(level.area("crate"), 6 * kCrateSide);
}

TEST(QbspRule, AQuoteInsideAValueBecomesAnApostrophe) {
  const Compiled level(room().place("light", {9, 9, 9}, R"("message" "say \"hi\" now")"));
  EXPECT_EQ(level.entities().back().value_of("message"), "say 'hi' now");
  EXPECT_THAT(level.warnings, testing::Contains(testing::HasSubstr("apostrophe")));
}

TEST(QbspRule, WhatAnEngineCannotReadIsAWarningOrAnError) {
  const std::string too_long = '"' + std::string(1024, 'x') + '"';
  EXPECT_THAT(Compiled(room().place("light", {9, 9, 9}, "\"message\" " + too_long)).warnings,
              testing::Contains(testing::HasSubstr("over 1023 bytes")));
  Draft draft = room();
  draft.entities[0].pairs = "\"wad\" " + too_long;
  EXPECT_EQ(Compiled(draft).entities()[0].value_of("wad"), "");
  draft.entities[0].classname = "worldspawn2";
  EXPECT_THROW(Compiled{draft}, Error);
}

}  // namespace
}  // namespace partita::test
