#include "partita/image.h"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>

#include "base/files.h"
#include "draw/png_images.h"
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

std::string png_bytes(std::uint32_t width, std::uint32_t height, std::uint32_t format, const void* pixels,
                      std::span<const Rgba> colors) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = width;
  png.height = height;
  png.format = format;
  png.colormap_entries = static_cast<std::uint32_t>(colors.size());
  png.flags = PNG_IMAGE_FLAG_FAST;
  Buffer<char> bytes(PNG_IMAGE_PNG_SIZE_MAX(png));
  png_alloc_size_t size = bytes.size();
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, pixels, 0, colors.data()) == 0) {
    throw Error(fmt::format("cannot make a PNG of {}x{} pixels: {}", width, height, png.message));
  }
  return {bytes.data(), size};
}

/// One that has no alpha gets no pixels, unless it is `wanted_whole`.
std::optional<Texture> read_png(std::string_view bytes, bool wanted_whole) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) return std::nullopt;
  const std::size_t texels = std::size_t{png.width} * png.height;
  if (texels > kMaxTexels || (!wanted_whole && (png.format & PNG_FORMAT_FLAG_ALPHA) == 0)) {
    png_image_free(&png);
    return texels > kMaxTexels ? std::nullopt : std::optional(Texture{});
  }
  png.format = PNG_FORMAT_RGBA;
  Texture texture{png.width, png.height, std::vector<std::uint8_t>(4 * texels)};
  if (png_image_finish_read(&png, nullptr, texture.rgba.data(), 0, nullptr) == 0) return std::nullopt;
  return texture;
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
  return png_bytes(image.width, image.height, PNG_FORMAT_RGB, image.rgb.data(), {});
}

std::string encode_indexed_png(std::uint32_t width, std::uint32_t height, std::string_view pixels,
                               std::span<const Rgba> colors) {
  return png_bytes(width, height, PNG_FORMAT_RGBA_COLORMAP, pixels.data(), colors);
}

std::optional<Texture> decode_png(std::string_view bytes) { return read_png(bytes, true); }

std::optional<AlphaMode> opacity_of_png(std::string_view bytes) {
  const std::optional<Texture> texture = read_png(bytes, false);
  if (!texture) return std::nullopt;
  constexpr int kNearlyWhole = 16;
  std::size_t clear = 0;
  std::size_t seen_through = 0;
  for (std::size_t i = 3; i < texture->rgba.size(); i += 4) {
    clear += texture->rgba[i] < kNearlyWhole ? 1 : 0;
    seen_through += texture->rgba[i] < 256 - kNearlyWhole ? 1 : 0;
  }
  if (seen_through == 0) return AlphaMode::kOpaque;
  return 2 * clear > seen_through ? AlphaMode::kMask : AlphaMode::kBlend;
}

void write_png(const std::filesystem::path& path, const Image& image) { write_file(path, encode_png(image)); }

}  // namespace partita
