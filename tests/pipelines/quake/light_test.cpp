#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>

#include "formats/quake/level_parts.h"
#include "partita/error.h"
#include "partita/quake_compile.h"
#include "support/files.h"
#include "support/process.h"
#include "support/quake_maps.h"
#include "support/quakecheck.h"

namespace partita::quake {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class LitRoom : public testing::Test {
 public:
  /// A room of 512 units with these entities.
  void compile_with(const std::string& entities, const LightOptions& options = {}) {
    const std::string map = test::room({0, 0, 0}, {512, 512, 256}).place("info_null", {40, 40, 64}).text() + entities;
    const Context context{.on_warning = [&](std::string_view message) {
      if (message.find("room.bsp") != std::string_view::npos) warnings.emplace_back(message);
    }};
    warnings.clear();
    compile(folder.write("room.map", map), level, {.light = options}, context);
    bsp = read_bsp(level);
  }

  /// Half way between the floor and a lamp.
  static std::string shade(const std::string& classname, const std::string& keys, const std::string& texture = "wall") {
    return test::Draft{{}}.add(classname, {test::cuboid({224, 224, 48}, {288, 288, 56}, texture)}, keys).text();
  }

  /// As if another qbsp had made it.
  void light_without_face_keys() {
    bsp.extensions.clear();
    write_bsp(level, bsp);
    light(level);
    bsp = read_bsp(level);
  }

  static std::string lamp(const std::string& keys, const std::string& origin = "256 256 101") {
    return R"({ "classname" "light" "origin" ")" + origin + "\" " + keys + " }\n";
  }

  /// The ceiling is then open to the sky.
  static std::string sky() {
    return test::Draft{{}}.add("func_group", {test::cuboid({0, 0, 240}, {512, 512, 256}, "sky1")}).text();
  }

  /// In one style, or summed over all.
  [[nodiscard]] int floor_light(double x, double y, int style = -1, double height = 0) const {
    for (const BspFace& face : bsp.faces) {
      Box box;
      for (std::uint32_t i = 0; i < face.surfedges.count; ++i) box.add(corner_of(bsp, face, i));
      if (box.max.z != height || box.min.z != height || x < box.min.x || x > box.max.x || y < box.min.y ||
          y > box.max.y)
        continue;
      const Box luxels = luxel_bounds(bsp, face);
      const auto place = [&](int axis) {
        return static_cast<std::size_t>(texel_at(bsp.texinfos[face.texinfo].axes[axis], {x, y, 0}) / 16 -
                                        luxels.min[axis]);
      };
      const auto width = static_cast<std::size_t>(luxels.size().x) + 1;
      const auto size = width * (static_cast<std::size_t>(luxels.size().y) + 1);
      int sum = 0;
      for (std::size_t i = 0; i < 4 && face.styles[i] != 255; ++i)
        sum +=
            style >= 0 && face.styles[i] != style
                ? 0
                : bsp.lighting.at(static_cast<std::size_t>(face.light_offset) + i * size + place(1) * width + place(0));
      return sum;
    }
    return -1;
  }

  test::ScratchFolder folder;
  fs::path level = folder / "room.bsp";
  Bsp bsp;
  std::vector<std::string> warnings;
};

TEST_F(LitRoom, EachDelayFadesAsTheManualSays) {
  // Straight below, 100 units from the sample. Levels store half of the light.
  const std::array<double, 6> expected = {
      300 - 200, 300 * 128 / 200.0, 300 * std::pow(128 / 200.0, 2), 300, 300, 300 * std::pow(128 / 328.0, 2)};
  for (std::size_t delay = 0; delay < expected.size(); ++delay) {
    compile_with(lamp(R"("wait" "2" "delay" ")" + std::to_string(delay) + '"'));
    EXPECT_NEAR(floor_light(256, 256), expected[delay] / 2, 1) << delay;
  }
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(LitRoom, SpotsMinimumAndNegativeLightsWork) {
  compile_with(lamp(R"("mangle" "0 -90 0" "angle" "60")"), {.world_keys = {{"_minlight", "20"}}});
  EXPECT_EQ(floor_light(256, 256), 100);
  EXPECT_GT(floor_light(304, 256), 80);
  EXPECT_EQ(floor_light(320, 256), 10);
  compile_with(lamp("") + lamp(R"("light" "-150")"));
  EXPECT_EQ(floor_light(256, 256), 75);
}

TEST_F(LitRoom, ColoursGoToALitFileThatGoesWhenTheyDo) {
  compile_with(lamp(R"("_color" "1 0.5 0" "delay" "3" "_anglescale" "0")"));
  const std::string lit = test::contents_of(folder / "room.lit");
  EXPECT_EQ(lit.substr(0, 11), std::string("QLIT\1\0\0\0\x96\x4b\0", 11));
  EXPECT_EQ(lit.size(), 8 + 3 * bsp.lighting.size());
  compile_with(lamp(R"("_COLOR" " 255  127.5 0" "Delay" "3" "_anglescale" "0")"), {.bspx_lit = true});
  const std::vector<std::uint8_t>& lump = bsp.extensions.at("RGBLIGHTING");
  EXPECT_EQ(std::string(lump.begin(), lump.end()), lit.substr(8));
  EXPECT_FALSE(fs::exists(folder / "room.lit"));
}

TEST_F(LitRoom, SwitchableLightsShareAStyleByName) {
  compile_with(lamp(R"("targetname" "a")") + lamp(R"("targetname" "b")") + lamp(R"("targetname" "a")"));
  std::vector<std::string> styles;
  for (const Entity& entity : parse_entities(level, bsp.entities)) {
    if (entity.value_of("classname") == "light") styles.emplace_back(entity.value_of("style"));
  }
  EXPECT_THAT(styles, ElementsAre("32", "33", "32"));
  EXPECT_EQ(floor_light(256, 256), 300);
}

TEST_F(LitRoom, FaultyLightsAreNamedAndTheRestIsLit) {
  std::string entities = lamp(R"("_color" "red")") + lamp(R"("target" "nobody" "light" "1")", "8 9 10") +
                         lamp(R"("light" "1")", "100 100 -8") + lamp(R"("_bleed" "1" "light" "1")") +
                         lamp(R"("_bleed" "1" "light" "1")");
  for (const char* style : {"1", "2", "3", "4"})
    entities += lamp(R"("light" "150" "style" ")" + std::string(style) + '"');
  compile_with(entities);
  EXPECT_THAT(
      warnings,
      ElementsAre(HasSubstr(R"(light at (256 256 101): "_color" is "red")"),
                  HasSubstr(R"((8 9 10): no entity is called "nobody")"), HasSubstr("(100 100 -8): it is inside solid"),
                  HasSubstr("\"_bleed\" is not honoured"), HasSubstr("light in 5 styles but holds 4")));
  EXPECT_EQ(floor_light(256, 256), 100 + 3 * 25);
}

TEST_F(LitRoom, ModelsAndIllusionsCastShadowsOnlyWhenAskedEvenWithNoFaces) {
  for (const auto& [classname, texture] :
       {std::pair("func_wall", "wall"), {"func_illusionary", "skip"}, {"func_detail_illusionary", "wall"}}) {
    compile_with(lamp("") + shade(classname, "", texture));
    EXPECT_EQ(floor_light(256, 256), 100) << classname;
    compile_with(lamp("") + shade(classname, R"("_shadow" "1")", texture));
    EXPECT_EQ(floor_light(256, 256), 0) << classname;
    EXPECT_GT(floor_light(352, 256), 50) << classname;
  }
}

TEST_F(LitRoom, IllusionsAreToldFromTheTreeWhereNoKeysWereKept) {
  for (const auto& [classname, expected] : {std::pair("func_detail_illusionary", 100), {"func_detail", 0}}) {
    compile_with(lamp("") + shade(classname, ""));
    light_without_face_keys();
    EXPECT_EQ(floor_light(256, 256), expected) << classname;
  }
}

TEST_F(LitRoom, KeysComeFromTheFileThatEricwToolsLeaves) {
  compile_with(lamp("") + shade("func_detail", ""));
  std::string flags;
  for (std::size_t texinfo = 0; texinfo < bsp.texinfos.size(); ++texinfo)
    flags += fmt::format(R"({}"{}" : {{"no_shadow": true, "minlight": 20.0}})", texinfo == 0 ? "" : ",\r\n", texinfo);
  static_cast<void>(folder.write("room.texinfo.json", "\xef\xbb\xbf{" + flags + "}"));
  light_without_face_keys();
  EXPECT_EQ(floor_light(256, 256), 100);
  EXPECT_EQ(floor_light(16, 16), 10);
  for (const std::string& damaged : {std::string(R"({"0": )"), std::string(R"({"0": 3})"), std::string(9999, '[')}) {
    static_cast<void>(folder.write("room.texinfo.json", damaged));
    EXPECT_THAT([&] { light(level); }, testing::ThrowsMessage<Error>(HasSubstr("room.texinfo.json")));
  }
}

TEST_F(LitRoom, SunAndDomeComeOnlyThroughSkyFaces) {
  const LightOptions sun{.world_keys = {{"_sunlight", "200"}, {"_sunlight_mangle", "0 -60 0"}, {"_anglescale", "1"}}};
  compile_with(sky(), sun);
  EXPECT_NEAR(floor_light(256, 256), 100 * std::sin(std::numbers::pi / 3), 1);
  EXPECT_EQ(floor_light(112, 256), 0) << "the wall's shadow is 240 / tan 60 long";
  compile_with(sky(), {.world_keys = {{"_sunlight2", "200"}}});
  EXPECT_GT(floor_light(256, 256), floor_light(16, 16));
  EXPECT_GT(floor_light(16, 16), 0);
  compile_with("", sun);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no face has a sky texture")));
}

TEST_F(LitRoom, SpotsAimAtTheirTargetsAndCloudsSoftenShadows) {
  const std::string target = R"({ "classname" "info_null" "targetname" "t" "origin" "400 256 1" })";
  compile_with(lamp(R"("target" "t" "delay" "3" "_anglescale" "0" "angle" "20")") + target);
  EXPECT_EQ(floor_light(400, 256), 150);
  EXPECT_EQ(floor_light(256, 256), 0);
  compile_with(lamp(R"("target" "t" "delay" "3" "_anglescale" "0")", "400 256 1") + target);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("its target is at its own origin")));
  EXPECT_EQ(floor_light(256, 256), 150);
  // The middle of the cloud is in line with the shade's edge.
  compile_with(lamp(R"("_deviance" "16" "_samples" "64" "delay" "3" "_anglescale" "0")", "288 256 200") +
               shade("func_wall", R"("_shadow" "1")"));
  EXPECT_NEAR(floor_light(288, 256), 75, 10);
}

TEST_F(LitRoom, SurfaceLightsCoverTheirTextureUpToALimit) {
  compile_with(lamp(R"("_surface" "glow" "light" "100" "_anglescale" "0")") + shade("func_detail", "", "glow"));
  EXPECT_NEAR(floor_light(256, 256), 4 * (100 - length(Vec3{16, 16, 45})) / 2, 1)
      << "only the four lamps of its lower face are in sight";
  const auto too_many = [&] {
    compile_with(lamp(R"("_surface" "floor" "_deviance" "8" "_samples" "1024")"), {.surface_spacing = 16});
  };
  EXPECT_THAT(too_many,
              testing::ThrowsMessage<Error>(HasSubstr("(256 256 101): it takes the level past 250000 lamps")));
}

TEST_F(LitRoom, ChannelsAndAlphaChooseWhatIsLitAndShaded) {
  compile_with(lamp(R"("_light_channel_mask" "2")") + shade("func_wall", R"("_object_channel_mask" "2")"));
  EXPECT_EQ(floor_light(352, 256), 0);
  EXPECT_EQ(floor_light(256, 256, 0, 56), (300 - 44) / 2);
  for (const auto& [alpha, expected] : {std::pair("0.95", 0), {"0.2", 100}}) {
    compile_with(lamp("") + shade("func_wall", fmt::format(R"("_shadow" "1" "alpha" "{}")", alpha)));
    EXPECT_EQ(floor_light(256, 256), expected);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("alpha of 0.5")));
  }
}

TEST_F(LitRoom, WaterIsLitAndPassesLight) {
  compile_with(lamp("") + shade("func_group", "", "*water"));
  EXPECT_EQ(floor_light(256, 256), 100);
  EXPECT_NEAR(floor_light(256, 256, 0, 56), (300 - 45) / 2.0, 1);
  EXPECT_NEAR(floor_light(256, 256, 0, 48), (300 - 53) / 2.0, 1);
}

TEST_F(LitRoom, PhongTurnsNormalsTowardsTheNeighbours) {
  const std::string light = lamp(R"("delay" "3" "_anglescale" "1")", "256 256 250");
  compile_with(light + shade("func_detail", ""));
  const int flat = floor_light(288, 256, 0, 56);
  compile_with(light + shade("func_detail", R"("_phong" "1" "_phong_angle" "91")"));
  EXPECT_LT(floor_light(288, 256, 0, 56), flat - 2);
  EXPECT_NEAR(floor_light(256, 256, 0, 56), 150, 1);
}

TEST_F(LitRoom, KeysOfGroupsAndSwitchesMayHaveAnySpelling) {
  compile_with(lamp("") + shade("func_detail_illusionary", R"("Shadow" "1")"));
  EXPECT_EQ(floor_light(256, 256), 0);
  compile_with(lamp("", "256 256 111") + shade("func_wall", R"("_SwitchableShadow" "1")"), {.oversampling = 4});
  EXPECT_EQ(floor_light(256, 256, 0), 0);
  EXPECT_EQ(floor_light(256, 256, 32), 95);
  EXPECT_GT(std::min(floor_light(320, 256, 0), floor_light(320, 256, 32)), 10) << "the shadow's edge crosses it";
}

TEST_F(LitRoom, FarEntitiesAndKeysThatAreNotHonouredAreNamed) {
  compile_with(lamp(R"("_bouncescale" "0")") + lamp(R"("delay" "3" "_nonudge" "1")", "5e18 0 100") +
                   shade("func_wall", R"("origin" "1e20 0 0" "_shadow" "1")") +
                   shade("func_wall", R"("_lightcolorscale" "0")"),
               {.world_keys = {{"_minlightMottle", "1"}}});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("_minlightMottle"), HasSubstr("over 1e9"), HasSubstr("_lightcolorscale"),
                                    HasSubstr("_bouncescale"), HasSubstr("over 1e9")));
  EXPECT_EQ(floor_light(256, 256), 100);
  EXPECT_THROW(light(level, {.world_keys = {{"_sunlihgt", "3"}}}), Error);
}

TEST_F(LitRoom, IsLeftAsItWasIfAFileBesideItCannotBeWritten) {
  compile_with(lamp(""));
  const std::string before = test::contents_of(level);
  for (const char* name : {"room.lit", "room.prt"}) {
    fs::remove(folder / name);
    fs::create_directory(folder / name);
    EXPECT_THROW(compile_with(lamp(R"("_color" "1 0 0")")), Error);
    EXPECT_TRUE(test::contents_of(level) == before);
    if (fs::exists(folder / "room.lit")) {
      EXPECT_THROW(light(level, {.world_keys = {{"minlight", "50"}}, .always_lit = true}), Error);
    }
    fs::remove(folder / name);
  }
  EXPECT_TRUE(test::contents_of(level) == before);
}

TEST_F(LitRoom, TakesTheFlagsOfAnEditorsProfile) {
  compile_with(lamp(R"("targetname" "a")"));
  const auto run = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {PARTITA_PROGRAM, "light"});
    words.push_back(level);
    return test::run_program(words);
  };
  const std::string before = test::contents_of(level);
  EXPECT_EQ(run({"-onlyents", "-minlight", "50"}).status, 0);
  EXPECT_TRUE(test::contents_of(level) == before);
  const test::Outcome outcome = run({"-log", "-lowpriority", "0", "-sunlight_dirt", "-surflightscale", "2", "-bspx"});
  EXPECT_THAT(outcome.err, HasSubstr(R"("bspxlux" is not honoured)"));
  EXPECT_TRUE(read_bsp(level).extensions.contains("RGBLIGHTING"));
  for (const char* wrong : {"-range", "-litonly", "--key=_sunlihgt=3"}) EXPECT_EQ(run({wrong}).status, 2) << wrong;
}

class LitCistern : public testing::Test {
 public:
  void SetUp() override { qbsp(test::source_path("examples/quake/cistern.map"), level); }

  test::ScratchFolder folder;
  fs::path level = folder / "a.bsp";
};

TEST_F(LitCistern, HasTheSameLightWithVisibilityAndOnAnyThreads) {
  const LightOptions options{.oversampling = 2, .sun_samples = 4};
  light(level, options, {.threads = 1});
  const std::string blind = test::contents_of(folder / "a.lit");
  vis(level);
  light(level, options);
  EXPECT_TRUE(test::contents_of(folder / "a.lit") == blind);
}

TEST_F(LitCistern, BouncesInTheColoursOfThePaletteThatIsGiven) {
  std::string red(768, '\0');
  for (std::size_t i = 0; i < red.size(); i += 3) red[i] = '\xff';
  fs::create_directories(folder / "game/id1/gfx");
  const fs::path palette = folder.write("game/id1/gfx/palette.lmp", red);
  const auto colors_with = [&](LightOptions options) {
    options.draft = true;
    options.world_keys = {{"bounce", "1"}, {"bouncecolorscale", "1"}};
    light(level, options, {.on_warning = [](std::string_view message) { ADD_FAILURE() << message; }});
    return test::contents_of(folder / "a.lit");
  };
  const std::string given = colors_with({.palette = palette});
  EXPECT_TRUE(colors_with({.game_folders = {folder / "none", folder / "game"}}) == given);
  EXPECT_FALSE(colors_with({.palette = test::source_path("examples/quake/cistern.lmp")}) == given);
}

TEST(Compile, GivesWhatTheThreeStepsDoOnAnyThreadsAndLightingAgainChangesNothing) {
  const test::ScratchFolder folder;
  const fs::path map = test::source_path("examples/quake/cistern.map");
  const LightOptions options{.draft = true, .world_keys = {{"bounce", "2"}, {"dirt", "1"}}};
  compile(map, folder / "all.bsp", {.light = options}, {.threads = 1});
  qbsp(map, folder / "steps.bsp");
  vis(folder / "steps.bsp");
  for (int round = 0; round < 2; ++round) {
    EXPECT_GT(light(folder / "steps.bsp", options).lit_faces, 500);
    EXPECT_TRUE(test::contents_of(folder / "steps.bsp") == test::contents_of(folder / "all.bsp"));
    EXPECT_TRUE(test::contents_of(folder / "steps.lit") == test::contents_of(folder / "all.lit"));
  }
}

TEST(LightProgram, AgreesWithTheReferenceLevels) {
  const fs::path checker = test::shared_path("checks/lightcheck.py");
  SKIP_WITHOUT(checker);
  const test::ScratchFolder folder;
  for (const std::string name : {"dm4", "lq_e0m9"}) {
    const fs::path reference = test::quake_corpus_path("reference/" + name + ".bsp");
    const fs::path level = folder.write(name + ".bsp", test::contents_of(reference));
    ASSERT_EQ(
        test::run_program({PARTITA_PROGRAM, "light", "-nolog", "-soft", "0", "-range", "0.5", "-bounce", "0", level})
            .status,
        0);
    EXPECT_LT(test::figure(test::run_program({"python3", checker, level, reference}).out, "relative_error"), 0.05)
        << name;
  }
}

}  // namespace
}  // namespace partita::quake
