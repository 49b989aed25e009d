// Comparing a picture with a reference, from their pixels alone. Draw both with no supersampling.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <stdexcept>

#include "partita/image.h"

namespace partita::test {

/// Two pixels match when no channel differs by more than this, out of 255.
inline constexpr int kColorTolerance = 2;

struct PictureDifference {
  /// Pixels that do not match the reference's but do match one of its eight neighbours: an edge moved by under a pixel.
  std::size_t edge_pixels = 0;
  /// Pixels that match none of the nine.
  std::size_t wrong_pixels = 0;
};

inline PictureDifference compare_pictures(const Image& picture, const Image& reference) {
  if (picture.width != reference.width || picture.height != reference.height) {
    throw std::invalid_argument("the pictures differ in size");
  }
  const auto width = static_cast<std::ptrdiff_t>(picture.width);
  const auto height = static_cast<std::ptrdiff_t>(picture.height);
  const auto matches = [&](const std::uint8_t* pixel, std::ptrdiff_t x, std::ptrdiff_t y) {
    return x >= 0 && x < width && y >= 0 && y < height &&
           std::equal(pixel, pixel + 3, reference.rgb.data() + (y * width + x) * 3,
                      [](int a, int b) { return std::abs(a - b) <= kColorTolerance; });
  };
  PictureDifference difference;
  for (std::ptrdiff_t y = 0; y < height; ++y) {
    for (std::ptrdiff_t x = 0; x < width; ++x) {
      const std::uint8_t* const pixel = picture.rgb.data() + (y * width + x) * 3;
      if (matches(pixel, x, y)) continue;
      bool beside = false;
      for (int i = 0; i < 9; ++i) beside = beside || matches(pixel, x + i % 3 - 1, y + i / 3 - 1);
      ++(beside ? difference.edge_pixels : difference.wrong_pixels);
    }
  }
  return difference;
}

}  // namespace partita::test
