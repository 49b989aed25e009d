#include "partita/image.h"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>

#include "base/files.h"
#include "partita/error.h"

namespace partita {
namespace {

std::size_t row_bytes(const Image& image) { return std::size_t{image.width} * 3; }

void check_length(const Image& image) {
  if (image.rgb.size() != row_bytes(image) * image.height) {
    throw Error(
        fmt::format("an image of {}x{} pixels cannot have {} bytes", image.width, image.height, image.rgb.size()));
  }
}

void paste(const Image& part, std::size_t left, Image& whole) {
  check_length(part);
  for (std::size_t y = 0; y < part.height; ++y) {
    std::copy_n(part.rgb.data() + y * row_bytes(part), row_bytes(part),
                whole.rgb.data() + y * row_bytes(whole) + left * 3);
  }
}

}  // namespace

Image side_by_side(const Image& left, const Image& right, std::uint32_t gap) {
  const std::size_t width = std::size_t{left.width} + gap + right.width;
  if (width > PNG_USER_WIDTH_MAX) throw Error(fmt::format("an image cannot be {} pixels wide", width));
  Image both{static_cast<std::uint32_t>(width), std::max(left.height, right.height)};
  both.rgb.assign(row_bytes(both) * both.height, 255);
  paste(left, 0, both);
  paste(right, width - right.width, both);
  return both;
}

std::string encode_png(const Image& image) {
  check_length(image);
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = PNG_FORMAT_RGB;
  png.flags = PNG_IMAGE_FLAG_FAST;
  Buffer<char> bytes(PNG_IMAGE_PNG_SIZE_MAX(png));
  png_alloc_size_t size = bytes.size();
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.rgb.data(), 0, nullptr) == 0) {
    throw Error(fmt::format("cannot make a PNG of {}x{} pixels: {}", image.width, image.height, png.message));
  }
  return {bytes.data(), size};
}

void write_png(const std::filesystem::path& path, const Image& image) { write_file(path, encode_png(image)); }

}  // namespace partita
