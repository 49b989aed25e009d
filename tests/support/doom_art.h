// The palette and wall textures of a very small game.
#pragma once

#include <array>

#include "formats/doom/fields.h"
#include "formats/doom/wad.h"

namespace partita::test {

/// Every column has the same posts, each a start and its colours.
inline doom::Lump patch_lump(const char* name, int width, const std::vector<std::pair<int, std::string>>& posts) {
  std::string bytes;
  doom::put_words(bytes, width, 0, 0, 0);
  for (int x = 0; x < width; ++x) put(bytes, 8 + 4 * width);
  for (const auto& [start, colours] : posts)
    bytes += std::string{static_cast<char>(start), static_cast<char>(colours.size()), 0} + colours + '\0';
  return doom::make_lump(name, bytes + '\xff');
}

/// A colour's red is its index. WALL, 16 by 32, has colour 10 + y, under a patch of 200 at x from 4 to 7 and y of 2, 3
/// and 6. BARS has that patch alone, hanging over its left and top. TALL has 77 at y = 300, and SKY1 is all 99.
inline doom::Wad small_game() {
  std::string palette;
  std::string ramp;
  for (int i = 0; i < 256; ++i) palette += std::string(3, static_cast<char>(i));
  for (int y = 0; y < 32; ++y) ramp += static_cast<char>(10 + y);
  std::string names;
  put(names, 4);
  for (const char* name : {"ramp", "SPOT", "LONG", "BLUE"}) doom::put_name(names, name);
  std::string textures;
  std::string recipes;
  put(textures, 4);
  const auto add = [&](const char* name, int width, int height, const std::vector<std::array<int, 3>>& patches) {
    put(textures, static_cast<std::uint32_t>(20 + recipes.size()));
    doom::put_name(recipes, name);
    doom::put_words(recipes, 0, 0, width, height, 0, 0, patches.size());
    for (const auto& [left, top, number] : patches) doom::put_words(recipes, left, top, number, 0, 0);
  };
  add("WALL", 16, 32, {{0, 0, 0}, {4, 2, 1}});
  add("BARS", 4, 8, {{-2, -1, 1}});
  add("TALL", 1, 320, {{0, 0, 2}});
  add("SKY1", 1, 1, {{0, 0, 3}});
  return {.lumps = {doom::make_lump("PLAYPAL", palette), doom::make_lump("PNAMES", names),
                    doom::make_lump("TEXTURE1", textures + recipes), patch_lump("RAMP", 16, {{0, ramp}}),
                    patch_lump("SPOT", 4, {{0, "\xc8\xc8"}, {4, "\xc8"}}),
                    patch_lump("LONG", 1, {{254, ""}, {46, {77}}}), patch_lump("BLUE", 1, {{0, {99}}})}};
}

}  // namespace partita::test
