// A game's palette, flats and wall textures.
#pragma once

#include <map>
#include <span>

#include "formats/doom/wad.h"

namespace partita::doom {

/// Palette indices, column by column from the top.
struct Bitmap {
  static constexpr std::int16_t kHole = -1;

  int width = 0;
  int height = 0;
  std::vector<std::int16_t> texels{};
};

/// Reads each image when it is first asked for. Damage throws an `Error` that names the lump.
class Art {
 public:
  /// Later WADs override earlier ones. They must outlive this.
  explicit Art(std::span<const Wad* const> wads);

  /// Null if there is none of that name.
  const Bitmap* wall(std::string_view name);
  const Bitmap* flat(std::string_view name);

  /// 256 colours, or empty.
  std::string_view palette;
  /// 32 rows or more of 256 indices, from bright to dark; or empty.
  std::string_view colormap;

 private:
  struct Found {
    const Wad* wad = nullptr;
    std::string_view bytes{};
  };

  void list_textures(std::string_view lump);
  void add_patch(Bitmap& bitmap, std::size_t number, int left, int top);

  std::map<std::string, Found> lumps_;
  std::map<std::string, Found> flat_lumps_;
  std::map<std::string, Found> recipes_;
  std::map<std::string, Bitmap> walls_;
  std::map<std::string, Bitmap> flats_;
};

}  // namespace partita::doom
