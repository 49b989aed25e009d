// Pictures in memory, and as PNG.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace partita {

struct Image {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// Three sRGB bytes a pixel, row by row from the top.
  std::vector<std::uint8_t> rgb{};

  friend bool operator==(const Image&, const Image&) = default;
};

/// An image for a material.
struct Texture {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// Three sRGB bytes and an alpha a pixel, row by row from the top.
  std::vector<std::uint8_t> rgba{};
};

/// The most pixels that a texture may have.
inline constexpr std::uint64_t kMaxTexels = std::uint64_t{1} << 28;

/// The two with their tops level, and `gap` white pixels between them.
[[nodiscard]] Image side_by_side(const Image& left, const Image& right, std::uint32_t gap = 8);

/// The bytes of a PNG file. Throws `Error` if the image is empty or `rgb` has the wrong length.
[[nodiscard]] std::string encode_png(const Image& image);

/// A failure throws `Error` and leaves an existing file whole.
void write_png(const std::filesystem::path& path, const Image& image);

}  // namespace partita
