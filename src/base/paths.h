// Paths as UTF-8 text, whatever the system uses. The calls are in system*.cpp.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

namespace partita {

inline std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

/// Text that is not UTF-8, as older editors write, is taken to be in the system's own encoding.
[[nodiscard]] std::filesystem::path from_utf8(std::string_view text);

/// From the root, with no "..". The file need not exist, and an empty path is the current folder.
[[nodiscard]] std::filesystem::path full_path(const std::filesystem::path& path);
/// The same, but past any links.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& path, std::error_code& error);

/// False too if that cannot be told.
inline bool is_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

/// In lower case, with its dot.
inline std::string extension_of(const std::filesystem::path& path) {
  std::string extension = to_utf8(path.extension());
  std::ranges::transform(extension, extension.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
  return extension;
}

}  // namespace partita
