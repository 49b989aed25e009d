// The BSPX lumps.
#include "formats/quake/brush_list.h"
#include "formats/quake/face_keys.h"
#include "samples.h"

namespace partita::quake {
namespace {

using Pairs = std::vector<KeyValue>;

std::string lump_of(const Bsp& bsp, const std::string& name) {
  const std::vector<std::uint8_t>& lump = bsp.extensions.at(name);
  return {lump.begin(), lump.end()};
}

std::string floats(std::initializer_list<float> values) {
  std::string bytes;
  for (const float value : values) bytes += words({std::bit_cast<std::uint32_t>(value)});
  return bytes;
}

TEST(LightingKeys, AreEqualForEntitiesThatAreLitAlike) {
  const Entity entity{.pairs = {{"_phong", "0"},
                                {"_tb_name", "arch"},
                                {"_minlight_color", " 1.0  0.50 -0"},
                                {"_minlight_exclude2", "007"},
                                {"_dirt", "-1"},
                                {"_dirt", "0.0"},
                                {"_mirrorinside", "1"},
                                {"_phong_angle", ""}}};
  EXPECT_EQ(lighting_keys(entity),
            (Pairs{{"_minlight_color", "1 0.5 0"}, {"_minlight_exclude2", "007"}, {"_phong", "0"}}));
}

TEST(LightingKeys, SayThatIllusionaryDetailCastsNoShadowUnlessAsked) {
  const auto keys = [](const std::string& shadow) {
    return lighting_keys({.pairs = {{"classname", "func_detail_illusionary"}, {"_shadow", shadow}}});
  };
  EXPECT_EQ(keys("0"), (Pairs{{"_shadow", "-1"}}));
  EXPECT_EQ(keys("1.0"), (Pairs{{"_shadow", "1"}}));
}

TEST(FaceKeysLump, ReadsBackAtEveryWidthOfIndex) {
  for (const std::uint32_t count : {1, 2, 256, 257, 65536, 65537}) {
    FaceKeys keys{{{}}, {0}};
    for (std::uint32_t set = 1; set < count; ++set) {
      keys.sets.push_back({{"_phong_group", std::to_string(set)}});
      keys.set_of_face.push_back(count - set);
    }
    Bsp bsp;
    bsp.faces.resize(count);
    store_face_keys(bsp, keys);
    EXPECT_EQ(bsp.extensions.empty(), count == 1);
    const FaceKeys loaded = load_face_keys("a.bsp", bsp);
    EXPECT_TRUE(loaded.sets == keys.sets && loaded.set_of_face == keys.set_of_face) << count;
  }
}

TEST(FaceKeysLump, IsAsDocumentedAndGivesOnlyErrorsForDamage) {
  Bsp bsp;
  bsp.faces.resize(2);
  store_face_keys(bsp, {{{}, {{"_phong", "1"}}}, {1, 0}});
  const std::string lump = lump_of(bsp, "PARTITA_FACEKEYS");
  EXPECT_EQ(lump, words({1, 2, 17}) + "{\n\"_phong\" \"1\"\n}\n" + padded("\1", 2));
  expect_only_errors_from_damage(lump, [&](const Buffer<char>& bytes) {
    bsp.extensions["PARTITA_FACEKEYS"].assign(bytes.begin(), bytes.end());
    const FaceKeys keys = load_face_keys("a.bsp", bsp);
    EXPECT_THAT(keys.set_of_face, testing::AllOf(testing::SizeIs(2), testing::Each(testing::Lt(keys.sets.size()))));
  });
}

TEST(BrushListLump, HoldsBoxesAndOnlySlantedPlanes) {
  const ListedBrush wedge{{{0, 0, 0}, {8, 6, 4}}, kClipContents, {{{0, 0, -1}, 0}, {{0.6, 0.8, 0}, -4.8}}};
  Bsp bsp;
  store_brush_list(bsp, std::vector<std::vector<ListedBrush>>{{}, {wedge}});
  EXPECT_EQ(lump_of(bsp, "BRUSHLIST"),
            words({1, 1, 1, 1}) + floats({0, 0, 0, 8, 6, 4}) + words({0x0001fff8}) + floats({0.6F, 0.8F, 0, 4.8F}));
}

}  // namespace
}  // namespace partita::quake
