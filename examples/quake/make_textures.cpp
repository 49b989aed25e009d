// Draws the textures of cistern.map, and a palette for them. Usage: partita_example_textures OUT.wad OUT.lmp
//
// Quake's palette is rows of shades, so a texture picks a row and a brightness, and needs no copy of the palette. All
// the arithmetic is on whole numbers, so the file is the same everywhere.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "base/files.h"
#include "base/hash.h"
#include "formats/quake/wad.h"

namespace {

using partita::quake::Miptex;

/// Sixteen shades, from the darkest.
struct Ramp {
  int first;
  int step;

  int operator()(int brightness) const { return first + step * std::clamp(brightness, 0, 15); }
};

constexpr Ramp kGrey{0, 1};
constexpr Ramp kBrown{16, 1};
constexpr Ramp kDusk{32, 1};
constexpr Ramp kRust{96, 1};
constexpr Ramp kClay{112, 1};
constexpr Ramp kSand{175, -1};
constexpr Ramp kVerdigris{191, -1};
/// It glows in the dark.
constexpr Ramp kFire{224, 1};
constexpr int kClearInSky = 0;
constexpr int kClearInFence = 255;
constexpr int kSide = 64;

/// From 0 to 255.
int speckle(int x, int y, int seed) { return static_cast<int>(partita::hash_bytes(std::array{x, y, seed}) >> 56); }

/// From 0 to 255, smooth over a cell, and repeating every `side` pixels.
int blotches(int x, int y, int cell_width, int cell_height, int side = kSide) {
  const auto corner = [&](int right, int down) {
    return speckle((x / cell_width + right) % (side / cell_width), (y / cell_height + down) % (side / cell_height),
                   cell_width);
  };
  const auto row = [&](int down) {
    return corner(0, down) * (cell_width - x % cell_width) + corner(1, down) * (x % cell_width);
  };
  return (row(0) * (cell_height - y % cell_height) + row(1) * (y % cell_height)) / (cell_width * cell_height);
}

/// From 0 to 3.
int wear(int x, int y) { return (blotches(x, y, 16, 16) + blotches(x, y, 4, 4) + speckle(x, y, 0)) / 192; }

/// The brightness of a block's edge, lit from the upper left.
int bevel(int x, int y, int width, int height) {
  if (x == width - 1 || y == height - 1) return -5;
  if (x == 0 || y == 0) return 1;
  return x == width - 2 || y == height - 2 ? -2 : 0;
}

/// The brightness of staggered blocks, around 0.
int masonry(int x, int y, int width, int height) {
  const int along = (x + y / height % 2 * width / 2) % kSide;
  return bevel(along % width, y % height, width, height) + speckle(along / width, y / height, 1) / 100 + wear(x, y) - 2;
}

int ashlar(int x, int y) { return kSand(8 + masonry(x, y, 32, 16)); }
int brick(int x, int y) { return kClay(6 + masonry(x, y, 16, 8)); }
int flagstone(int x, int y) { return kGrey(5 + masonry(x, y, 32, 32) * 2 / 3); }
int tile(int x, int y) { return kVerdigris(9 + masonry(x, y, 16, 16)); }
int marble(int x, int y) { return kSand(9 + wear(x, y) + (y % 16 == 15 ? -3 : 0)); }

int planks(int x, int y) {
  const int grain = blotches(x, (y + x / 16 * 24) % kSide, 2, 32) / 52;
  return kBrown(x % 16 == 15 ? 1 : 5 + grain + speckle(x / 16, 0, 2) / 128);
}

int door(int x, int y) {
  const int band = y % 32 - 12;
  if (band < 0 || band >= 8) return planks(x, y);
  const bool is_rivet = (x + 1) % 8 / 2 == 2 && (band == 3 || band == 4);
  return kGrey(is_rivet ? 11 - band : 3 + wear(x, y) / 2 + bevel(1, band, kSide, 8));
}

int grate(int x, int y) {
  if (y % 32 < 3) return kRust(3 - y % 32 + wear(x, y) / 2);
  return x % 8 < 2 ? kGrey(4 - x % 8 * 2 + wear(x, y) / 2) : kClearInFence;
}

int water(int x, int y) {
  const int ripple = std::abs(blotches(x, y, 16, 16) + blotches(x, y, 8, 8) - 256);
  return kDusk(11 - std::min(ripple / 12, 4));
}

// The left half drifts in front of the right.
int sky(int x, int y) {
  constexpr int kHalf = 128;
  const auto layer = [&](int cell) { return blotches(x % kHalf, y, cell, cell, kHalf); };
  const int cloud = (4 * layer(32) + 2 * layer(16) + layer(8) + layer(4)) / 8;
  if (x >= kHalf) return kDusk(9 + cloud / 40);
  return cloud < 150 ? kClearInSky : kGrey(9 + (cloud - 150) / 14);
}

int lamp(int x, int y, int flicker) {
  const int across = std::abs(2 * x - 31);
  const int down = std::abs(2 * y - 31);
  if (std::max(across, down) > 25) return kGrey(3 + bevel(x, y, 32, 32) / 2);
  return std::min(across, down) == 1 ? kGrey(2) : kFire(15 - (across + down) / 8 - flicker);
}

Miptex drawn(std::string_view name, int width, int height, const auto& colour_at) {
  std::string pixels;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) pixels += static_cast<char>(colour_at(x, y));
  }
  return {name, static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), pixels};
}

std::vector<Miptex> all_textures() {
  std::vector<Miptex> textures{drawn("ashlar", kSide, kSide, ashlar),
                               drawn("brick", kSide, kSide, brick),
                               drawn("flagstone", kSide, kSide, flagstone),
                               drawn("tile", kSide, kSide, tile),
                               drawn("marble", kSide, kSide, marble),
                               drawn("planks", kSide, kSide, planks),
                               drawn("door", kSide, kSide, door),
                               drawn("{grate", kSide, kSide, grate),
                               drawn("*water", kSide, kSide, water),
                               drawn("sky_dusk", 256, 128, sky),
                               drawn("skip", 16, 16, [](int x, int y) { return kRust((x + y) % 16 < 8 ? 6 : 12); })};
  for (int frame = 0; frame < 4; ++frame) {
    const auto flickering = [frame](int x, int y) { return lamp(x, y, std::min(frame, 4 - frame)); };
    textures.push_back(drawn(fmt::format("+{}lamp", frame), 32, 32, flickering));
  }
  return textures;
}

/// For pictures made without the game. Each ramp runs from black to a colour of about the hue that it has there.
std::string stand_in_palette() {
  const std::initializer_list<std::pair<Ramp, std::array<int, 3>>> ramps = {
      {kGrey, {232, 232, 232}}, {kBrown, {150, 112, 48}}, {kDusk, {136, 140, 204}},      {kRust, {224, 128, 60}},
      {kClay, {216, 172, 140}}, {kSand, {220, 200, 176}}, {kVerdigris, {108, 136, 120}}, {kFire, {255, 212, 128}}};
  std::string palette(768, '\0');
  for (const auto& [ramp, brightest] : ramps) {
    for (int i = 0; i < 16 * 3; ++i)
      palette[3 * ramp(i / 3) + i % 3] = static_cast<char>(brightest[i % 3] * (i / 3 + 1) / 16);
  }
  return palette;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: partita_example_textures OUT.wad OUT.lmp\n";
    return 2;
  }
  try {
    partita::write_file(argv[1], partita::quake::format_wad(all_textures()));
    partita::write_file(argv[2], stand_in_palette());
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}
