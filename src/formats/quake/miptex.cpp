#include "formats/quake/miptex.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/binary.h"
#include "formats/text/names.h"
#include "partita/error.h"

namespace partita::quake {
namespace {

constexpr std::size_t kWidthAt = 16;
constexpr std::size_t kHeightAt = 20;
constexpr std::size_t kMipOffsetsAt = 24;
constexpr std::size_t kMiptexHeaderSize = 40;

}  // namespace

std::string texture_key(std::string_view name) { return lower_case(name); }

Miptex::Miptex(std::string_view name, std::uint32_t width, std::uint32_t height) : bytes_(kMiptexHeaderSize, '\0') {
  rename(name);
  set_word(bytes_, kWidthAt, width);
  set_word(bytes_, kHeightAt, height);
}

Miptex::Miptex(std::string_view name, std::uint32_t width, std::uint32_t height, std::string_view pixels)
    : Miptex(name, width, height) {
  set_word(bytes_, kMipOffsetsAt, bytes_.size());
  bytes_ += pixels;
  for (std::size_t mip = 1; mip < 4; ++mip) {
    set_word(bytes_, kMipOffsetsAt + 4 * mip, bytes_.size());
    for (std::size_t y = 0; y < height >> mip; ++y) {
      for (std::size_t x = 0; x < width >> mip; ++x) bytes_ += pixels[(y * width + x) << mip];
    }
  }
}

Miptex Miptex::parse(std::string_view bytes, const std::filesystem::path& path, std::string_view place) {
  const std::string_view header = slice(bytes, 0, kMiptexHeaderSize, path, place);
  const std::size_t width = word_at(header, kWidthAt);
  const std::size_t height = word_at(header, kHeightAt);
  const bool has_pixels = word_at(header, kMipOffsetsAt) != 0;
  if (std::max(width, height) > kLongestSide) {
    throw Error(path, std::string(place),
                fmt::format("is {} by {} pixels; a side may be at most {}", width, height, kLongestSide));
  }
  if (has_pixels && width * height == 0) {
    return {before_zero(header.substr(0, kWidthAt)), word_at(header, kWidthAt), word_at(header, kHeightAt)};
  }
  std::size_t end = kMiptexHeaderSize;
  for (std::size_t mip = 0; has_pixels && mip < 4; ++mip) {
    const std::size_t offset = word_at(header, kMipOffsetsAt + 4 * mip);
    const std::size_t size = (width >> mip) * (height >> mip);
    if (size == 0) break;
    if (offset < kMiptexHeaderSize) throw Error(path, std::string(place), "has pixels inside its header");
    end = std::max(end, offset + slice(bytes, offset, size, path, place).size());
  }
  return Miptex(bytes.substr(0, end));
}

std::string_view Miptex::name() const { return before_zero(bytes().substr(0, kWidthAt)); }

void Miptex::rename(std::string_view name) {
  std::string field(name.substr(0, kLongestName));
  field.resize(kWidthAt);
  bytes_.replace(0, kWidthAt, field);
}

std::uint32_t Miptex::width() const { return word_at(bytes_, kWidthAt); }

std::uint32_t Miptex::height() const { return word_at(bytes_, kHeightAt); }

std::string_view Miptex::pixels() const {
  const std::size_t offset = word_at(bytes_, kMipOffsetsAt);
  return bytes().substr(offset, offset == 0 ? 0 : std::size_t{width()} * height());
}

bool is_sky_texture(const Miptex& miptex) { return texture_key(miptex.name()).starts_with("sky"); }

std::string still_pixels(const Miptex& miptex) {
  const std::string_view pixels = miptex.pixels();
  std::string still(pixels);
  if (!is_sky_texture(miptex) || miptex.width() % 2 != 0) return still;
  // The left half is clouds, clear at index 0, that lie over the right half.
  const std::size_t half = miptex.width() / 2;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const std::size_t cloud = i % (2 * half) >= half ? i - half : i;
    still[i] = pixels[pixels[cloud] == 0 ? cloud + half : cloud];
  }
  return still;
}

}  // namespace partita::quake
