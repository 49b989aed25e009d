// The WAD container: a directory of named lumps.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace partita::doom {

/// Engines take names in any letter case.
inline char name_letter(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

inline bool same_name(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, name_letter, name_letter);
}

/// Equal for names that are the same.
inline std::string name_key(std::string_view name) {
  std::string key(name);
  std::ranges::transform(key, key.begin(), name_letter);
  return key;
}

struct Lump {
  std::string name;  ///< At most 8 bytes.
  std::string_view bytes;
  std::shared_ptr<const void> owner{};  ///< Keeps `bytes` alive.
};

[[nodiscard]] Lump make_lump(std::string name, std::string bytes = {});

struct Wad {
  std::filesystem::path path{};  ///< For messages.
  bool is_iwad = false;
  std::vector<Lump> lumps{};

  /// The last lump of that name, which is the one that engines use; or null.
  [[nodiscard]] const Lump* find(std::string_view name) const;
};

[[nodiscard]] inline bool is_wad(std::string_view bytes) {
  return bytes.starts_with("IWAD") || bytes.starts_with("PWAD");
}

/// These throw `Error`. The lumps of `parse_wad` point into `bytes`.
[[nodiscard]] Wad parse_wad(std::string_view bytes, const std::filesystem::path& path = {});
[[nodiscard]] Wad read_wad(const std::filesystem::path& path);

/// Lumps that shared their bytes go on sharing them. A failure leaves an old file whole.
void write_wad(const Wad& wad, const std::filesystem::path& path);
[[nodiscard]] std::string wad_bytes(const Wad& wad);

}  // namespace partita::doom
