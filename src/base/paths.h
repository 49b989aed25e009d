// Paths as UTF-8 text, whatever the system uses.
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

inline std::filesystem::path from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

/// In lower case, with its dot.
inline std::string extension_of(const std::filesystem::path& path) {
  std::string extension = to_utf8(path.extension());
  std::ranges::transform(extension, extension.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
  return extension;
}

}  // namespace partita
