#include "formats/quake/wad.h"

#include "samples.h"

namespace partita::quake {
namespace {

std::string small_wad() {
  const auto entry = [](std::uint32_t offset, std::uint32_t size, std::uint32_t type, const std::string& name) {
    return words({offset, size, size, type}) + padded(name, 16);
  };
  return "WAD2" + words({7, 772}) + miptex_bytes("Brick", 'a') + miptex_bytes("other", 'b') +
         entry(392, 380, 'D', "BRICK") + entry(12, 380, 'D', "BRICK") + entry(392, 380, 'C', "fifteen_letters") +
         entry(12, 380, '@', "palette") + entry(12, 379, 'D', "short") + entry(12, 380, 'D' + 256, "packed") +
         entry(900, 380, 'D', "far");
}

TEST(QuakeWad, FindsTheLastTextureOfANameInAnyLetterCase) {
  const Wad wad("a.wad", buffer_of(small_wad()));
  EXPECT_EQ(wad.find("bRICK").value().bytes(), miptex_bytes("Brick", 'a'));
  EXPECT_EQ(wad.find("brick").value().pixels(), std::string(256, 'a'));
  EXPECT_EQ(wad.find("fifteen_letters_and_more").value().bytes(), miptex_bytes("fifteen_letters", 'b'));
  EXPECT_FALSE(wad.find("palette"));
  EXPECT_FALSE(wad.find("bric"));
}

TEST(QuakeWad, NamesTheTextureOrPartAtFault) {
  const auto error_of = [](std::string_view bytes, std::string_view name) {
    return test::error_from([&] { return Wad("a.wad", buffer_of(bytes)).find(name); });
  };
  EXPECT_THAT(error_of(small_wad(), "short"), testing::HasSubstr("a.wad: texture \"short\": needs 4 bytes"));
  EXPECT_THAT(error_of(small_wad(), "packed"), testing::HasSubstr("is compressed"));
  EXPECT_THAT(error_of(small_wad(), "far"), testing::HasSubstr("needs 380 bytes at offset 900"));
  EXPECT_THAT(error_of(small_wad().substr(0, 800), "brick"), testing::HasSubstr("directory: needs 224 bytes"));
  EXPECT_THAT(error_of("WAD3", ""), testing::HasSubstr("Half-Life"));
  EXPECT_THAT(error_of("", ""), testing::HasSubstr("is not a Quake texture file"));
}

TEST(QuakeWad, GivesOnlyErrorsForDamagedBytes) {
  expect_only_errors_from_damage(small_wad(), [](const Buffer<char>& bytes) {
    if (const std::optional<Miptex> texture = Wad("a.wad", bytes).find("brick")) {
      EXPECT_EQ(texture->pixels().size(), texture->width() * texture->height());
    }
  });
}

TEST(QuakeWad, ReadsEveryByteOfRealFiles) {
  SKIP_WITHOUT(quake_corpus());
  for (const std::filesystem::path& path : corpus_files("texture-wads", ".wad")) {
    const Wad wad(path);
    std::size_t size = 12;
    for (const std::string& name : wad.names()) {
      const Miptex texture = wad.find(name).value();
      EXPECT_EQ(texture.name(), name);
      EXPECT_EQ(texture.bytes().size(), 40 + texture.width() * texture.height() * 85 / 64);
      size += 32 + texture.bytes().size();
    }
    EXPECT_EQ(size, std::filesystem::file_size(path)) << path;
  }
}

}  // namespace
}  // namespace partita::quake
