// WAD2 files: the textures that a map names.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/buffer.h"
#include "formats/quake/miptex.h"

namespace partita::quake {

/// Opening checks the directory, and `find` checks a texture, so that a damaged one that nobody uses does no harm.
/// Both throw an `Error` with the place.
class Wad {
 public:
  explicit Wad(const std::filesystem::path& path);
  /// `path` is only for messages.
  Wad(std::filesystem::path path, Buffer<char> bytes);

  /// Of the textures, in file order. Palettes and pictures are left out.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// The first texture called `name` in any letter case or, failing that, called as much of it as a level can hold.
  /// It has pixels, and bears its name in the directory, whatever its own header said.
  [[nodiscard]] std::optional<Miptex> find(std::string_view name) const;

 private:
  std::filesystem::path path_;
  Buffer<char> bytes_;
  std::vector<std::string> names_;
  /// From `texture_key` to a record of the directory, in `bytes_`.
  std::unordered_map<std::string, std::string_view> entries_;
};

}  // namespace partita::quake
