#include <gmock/gmock.h>
#include <gtest/gtest.h>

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
 protected:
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

  /// Summed over styles.
  [[nodiscard]] int floor_light(double x, double y) const {
    for (const BspFace& face : bsp.faces) {
      Box box;
      for (std::uint32_t i = 0; i < face.surfedges.count; ++i) box.add(corner_of(bsp, face, i));
      if (box.max.z != 0 || x < box.min.x || x > box.max.x || y < box.min.y || y > box.max.y) continue;
      const Box luxels = luxel_bounds(bsp, face);
      const auto place = [&](int axis) {
        return static_cast<std::size_t>(texel_at(bsp.texinfos[face.texinfo].axes[axis], {x, y, 0}) / 16 -
                                        luxels.min[axis]);
      };
      const auto width = static_cast<std::size_t>(luxels.size().x) + 1;
      const auto size = width * (static_cast<std::size_t>(luxels.size().y) + 1);
      int sum = 0;
      for (std::size_t i = 0; i < 4 && face.styles[i] != 255; ++i)
        sum += bsp.lighting.at(static_cast<std::size_t>(face.light_offset) + i * size + place(1) * width + place(0));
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
