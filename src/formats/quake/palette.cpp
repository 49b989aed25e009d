#include "formats/quake/palette.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/paths.h"
#include "formats/binary.h"
#include "partita/error.h"

namespace partita::quake {
namespace {

constexpr std::size_t kPaletteSize = 768;
constexpr std::size_t kPakNameSize = 56;
constexpr std::size_t kPakEntrySize = 64;

std::string_view palette_in_pak(const std::filesystem::path& path, std::string_view pak) {
  const auto part_named_at = [&](std::string_view record, std::size_t at, const char* place) {
    return slice(pak, word_at(record, at), word_at(record, at + 4), path, place);
  };
  std::string_view entries = part_named_at(slice(pak, 0, 12, path, "header"), 4, "directory");
  for (; entries.size() >= kPakEntrySize; entries.remove_prefix(kPakEntrySize)) {
    if (before_zero(entries.substr(0, kPakNameSize)) == "gfx/palette.lmp") {
      return part_named_at(entries, kPakNameSize, "gfx/palette.lmp");
    }
  }
  throw Error(path, "", "holds no gfx/palette.lmp");
}

/// Textures are painted for a palette of 16 ramps, of which the ninth to the fourteenth run from light to dark.
std::string grey_palette() {
  std::string palette;
  for (int index = 0; index < 256; ++index) {
    const int step = index >= 128 && index < 224 ? 15 - index % 16 : index % 16;
    palette.append(3, static_cast<char>(index >= 240 ? 220 : 20 + 12 * step));
  }
  return palette;
}

}  // namespace

std::string read_palette(const std::filesystem::path& path) {
  const Buffer<char> file = read_file(path);
  std::string_view bytes(file.data(), file.size());
  if (bytes.starts_with("PACK")) bytes = palette_in_pak(path, bytes);
  if (bytes.size() != kPaletteSize) {
    throw Error(path, "", fmt::format("a palette has {} bytes, not {}", kPaletteSize, bytes.size()));
  }
  return std::string(bytes);
}

std::string find_palette(const std::filesystem::path& level, const Context& context) {
  std::string passed_over;
  for (auto folder = full_path(level); folder.has_relative_path();) {
    folder = folder.parent_path();
    for (const char* game : {"", "id1", "Id1", "ID1"}) {
      for (const char* name : {"gfx/palette.lmp", "palette.lmp", "pak0.pak", "PAK0.PAK"}) {
        if (!is_file(folder / game / name)) continue;
        try {
          return read_palette(folder / game / name);
        } catch (const Error& error) {
          // A mod's pak0.pak usually has no palette.
          passed_over = fmt::format(" ({})", error.what());
        }
      }
    }
  }
  context.warn(located_message(level, "",
                               "no palette is in the folders above it" + passed_over +
                                   ", so textures are grey; give the game's palette.lmp or pak0.pak with --palette"));
  return grey_palette();
}

std::vector<std::uint8_t> rgba_of(std::string_view pixels, std::string_view palette, bool has_holes) {
  std::vector<std::uint8_t> rgba(pixels.size() * 4);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const std::size_t index = static_cast<std::uint8_t>(pixels[i]);
    std::memcpy(&rgba[4 * i], &palette[3 * index], 3);
    rgba[4 * i + 3] = has_holes && index == 255 ? 0 : 255;
  }
  return rgba;
}

}  // namespace partita::quake
