// WAD2 files: the textures that a map names.
#pragma once

#include <filesystem>
#include <istream>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/buffer.h"
#include "formats/quake/miptex.h"

namespace partita::quake {

/// Opening reads the directory, and `find` reads one texture, so that those that nobody uses cost nothing and may be
/// damaged. Both throw an `Error` with the place. For one thread at a time.
class Wad {
 public:
  explicit Wad(std::filesystem::path path);
  /// `path` is only for messages.
  Wad(std::filesystem::path path, const Buffer<char>& bytes);

  /// Of the textures, in file order. Palettes and pictures are left out.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// Whether `find` would read a texture.
  [[nodiscard]] bool holds(std::string_view name) const { return entry_of(name) != nullptr; }

  /// The last texture called `name` in any letter case or, failing that, called as much of it as a level can hold.
  /// It has pixels, and bears its name in the directory unless its own header differs only in letter case.
  [[nodiscard]] std::optional<Miptex> find(std::string_view name) const;

 private:
  struct Entry {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    /// An index into `names_`.
    std::uint32_t name = 0;
    bool is_compressed = false;
  };

  void read_directory();
  [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t size, std::string_view place) const;
  [[nodiscard]] const Entry* entry_of(std::string_view name) const;

  std::filesystem::path path_;
  std::unique_ptr<std::istream> stream_;
  std::uint64_t size_ = 0;
  std::vector<std::string> names_;
  /// By `texture_key`.
  std::unordered_map<std::string, Entry> entries_;
};

/// The bytes of a WAD2 file.
[[nodiscard]] std::string format_wad(std::span<const Miptex> textures);

}  // namespace partita::quake
