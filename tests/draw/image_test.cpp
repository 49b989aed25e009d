#include "partita/image.h"

#include <gmock/gmock.h>
#include <png.h>

#include <random>

#include "support/files.h"

namespace partita::test {
namespace {

TEST(Png, ReadsBackAsItWasWritten) {
  Image image{37, 11, std::vector<std::uint8_t>(std::size_t{37} * 11 * 3)};
  std::ranges::generate(image.rgb, std::mt19937(1));
  const ScratchFolder folder;
  write_png(folder / "bruit é.png", image);

  const std::string bytes = contents_of(folder / "bruit é.png");
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  ASSERT_TRUE(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()));
  Image read{png.width, png.height, std::vector<std::uint8_t>(PNG_IMAGE_SIZE(png))};
  ASSERT_TRUE(png_image_finish_read(&png, nullptr, read.rgb.data(), 0, nullptr));
  EXPECT_EQ(read, image);
}

TEST(Png, RefusesAnEmptyOrShortImage) {
  EXPECT_THAT(error_from([] { return encode_png({}); }), testing::HasSubstr("0x0"));
  EXPECT_THAT(error_from([] { return encode_png({2, 2, {1, 2, 3}}); }), testing::HasSubstr("3 bytes"));
}

TEST(SideBySide, PadsTheShorterImageWithWhite) {
  const Image both = side_by_side({1, 2, {1, 2, 3, 4, 5, 6}}, {1, 1, {7, 8, 9}}, 1);
  EXPECT_EQ(both, (Image{3, 2, {1, 2, 3, 255, 255, 255, 7, 8, 9, 4, 5, 6, 255, 255, 255, 255, 255, 255}}));
}

}  // namespace
}  // namespace partita::test
