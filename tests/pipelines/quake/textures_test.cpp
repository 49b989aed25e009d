#include "pipelines/quake/textures.h"

#include "formats/quake/bsp.h"
#include "formats/quake/samples.h"
#include "formats/quake/wad.h"

namespace partita::quake {
namespace {

class LevelTextures : public testing::Test {
 protected:
  void write_wad(const std::string& path, const std::vector<std::string>& names, char colour) const {
    std::vector<Miptex> textures;
    textures.reserve(names.size());
    for (const std::string& name : names) textures.push_back(Miptex::parse(miptex_bytes(name, colour), "", ""));
    std::filesystem::create_directories((folder_ / path).parent_path());
    folder_.write(path, format_wad(textures));
  }

  std::vector<std::optional<Miptex>> load(const std::string& wads, const std::vector<std::string>& names) {
    warnings_.clear();
    const Context context{.on_warning = [&](std::string_view message) { warnings_.emplace_back(message); }};
    return load_textures(folder_ / "mod/maps/src/a.map", {.pairs = {{"wad", wads}}}, names, options_, context);
  }

  char colour_from(const std::string& wads) { return load(wads, {"BRICK"}).at(0)->pixels().at(0); }

  std::vector<std::string> names_from(const std::string& wads, const std::vector<std::string>& names) {
    std::vector<std::string> loaded;
    for (const std::optional<Miptex>& texture : load(wads, names)) loaded.emplace_back(texture->name());
    return loaded;
  }

  test::ScratchFolder folder_;
  QbspOptions options_;
  std::vector<std::string> warnings_;
};

TEST_F(LevelTextures, ComeFromAWadHoweverItsPathIsSpelled) {
  write_wad("mod/Gfx/My Base.wad", {"brick"}, 'a');
  write_wad("mod/maps/src/near.wad", {"brick"}, 'a');
  write_wad("mod/Gfx/höhle.wad", {"brick"}, 'a');
  for (const std::string& wads :
       std::vector<std::string>{"../../Gfx/My Base.wad", "gfx/my base.WAD", R"(I:\Quake\Dev\gfx\My Base.wad)",
                                R"(\\server\share\NEAR.wad)", "/home/else/near.wad", " ; near.wad ;",
                                "C:\\J\xf6rg\\gfx\\H\xf6hle.wad", to_utf8(folder_ / "MOD/gfx/my base.wad")}) {
    EXPECT_EQ(colour_from(wads), 'a') << wads;
    EXPECT_THAT(warnings_, testing::IsEmpty());
  }
}

TEST_F(LevelTextures, ComeFromTheLastWadTheFirstFolderAndTheLongestPath) {
  write_wad("mod/maps/src/one.wad", {"brick"}, '1');
  write_wad("mod/maps/src/two.wad", {"brick"}, '2');
  write_wad("mod/maps/src/a.wad", {"brick"}, 'a');
  write_wad("mod/gfx/one.wad", {"brick"}, 'g');
  write_wad("given/one.wad", {"brick"}, 'w');
  EXPECT_EQ(colour_from("one.wad;two.wad"), '2');
  EXPECT_EQ(colour_from("two.wad;one.wad"), '1');
  EXPECT_EQ(colour_from(R"(C:\gfx\one.wad)"), 'g');
  EXPECT_EQ(colour_from(""), 'a');
  options_.wad_folders = {folder_ / "given"};
  EXPECT_EQ(colour_from("one.wad"), 'w');
}

TEST_F(LevelTextures, ThatAreMissingKeepTheirNamesAndShareOneWarning) {
  write_wad("mod/one.wad", {"brick"}, 'a');
  const auto textures = load("one.wad;absent.wad", {"SKY4", "brick", "{vine"});
  EXPECT_THAT(warnings_, testing::ElementsAre(testing::ContainsRegex(
                             "2 textures are missing: SKY4 .vine; .*one.wad; found no absent.wad .*mod/maps/src")));
  EXPECT_EQ(textures.at(0)->name(), "sky4");
  EXPECT_EQ(textures.at(0)->bytes().size(), 40 + 256 * 128 * 85 / 64);
  EXPECT_EQ(textures.at(2)->name(), "{vine");
  EXPECT_THAT(textures.at(2)->pixels(), testing::Contains('\xff'));
}

TEST_F(LevelTextures, OutliveADamagedWad) {
  write_wad("mod/one.wad", {"brick"}, 'a');
  folder_.write("mod/two.wad", "WAD2");
  EXPECT_EQ(colour_from("one.wad;two.wad"), 'a');
  EXPECT_THAT(warnings_, testing::ElementsAre(testing::HasSubstr("two.wad: header")));
}

TEST_F(LevelTextures, FormAnimationsThatEnginesAccept) {
  write_wad("mod/one.wad", {"+0Slip", "+1SLIP", "+3slip", "+Bslip", "+0other", "+xodd"}, 'a');
  EXPECT_THAT(names_from("one.wad", {"+1slip", "+xodd"}),
              testing::ElementsAre("+1slip", "_xodd", "+0slip", "+2slip", "+3slip", "+aslip", "+bslip"));
  EXPECT_THAT(warnings_, testing::ElementsAre(testing::HasSubstr("becomes"), testing::HasSubstr("+2slip +aslip")));
  EXPECT_THAT(names_from("", {"base/+2a_name_that_is_too_long"}),
              testing::ElementsAre("+2a_name_that_i", "+0a_name_that_i", "+1a_name_that_i"));
}

TEST_F(LevelTextures, AreOnlyHeadersIfNotEmbedded) {
  write_wad("mod/one.wad", {"brick"}, 'a');
  options_.embed_textures = false;
  EXPECT_EQ(load("one.wad", {"brick"}).at(0)->bytes(), padded("brick", 16) + words({16, 16, 0, 0, 0, 0}));
}

TEST_F(LevelTextures, AreThoseThatAnotherCompilerEmbedded) {
  SKIP_WITHOUT(quake_corpus());
  for (const std::string name : {"lq_e0m1", "lq_e1m1", "lq_e3m4"}) {
    const std::filesystem::path path = quake_corpus() / (name + ".map");
    const Map map = read_map(path);
    std::map<std::string, std::string> ours;
    for (const std::optional<Miptex>& texture : load_textures(path, map.entities[0], map.textures, {}, {})) {
      ours[texture_key(texture->name())] = texture->bytes().substr(16);
    }
    int compared = 0;
    for (const std::optional<Miptex>& texture : read_bsp(quake_corpus() / "reference" / (name + ".bsp")).textures) {
      // It adds "skip" to every level.
      if (!texture || texture->name() == "skip") continue;
      EXPECT_TRUE(ours[texture_key(texture->name())] == texture->bytes().substr(16)) << texture->name();
      ++compared;
    }
    EXPECT_GT(compared, 20);
  }
}

}  // namespace
}  // namespace partita::quake
