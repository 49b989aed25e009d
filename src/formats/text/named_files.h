// The files that a model or a map names, as another computer spelled them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace partita {

/// Takes either kind of slash, and UTF-8 or Windows-1252.
[[nodiscard]] std::filesystem::path portable_path(std::string_view name);

/// Follows paths in any letter case and either encoding, and lists no folder twice.
class FileFinder {
 public:
  /// `path` as the disk spells it, if it leads from `folder` to a file.
  [[nodiscard]] std::optional<std::filesystem::path> find(const std::filesystem::path& folder,
                                                          const std::filesystem::path& path);

 private:
  /// From a name in lower case and UTF-8 to the least of its spellings.
  using Listing = std::map<std::string, std::string>;

  const Listing& listing_of(const std::filesystem::path& folder);

  std::map<std::filesystem::path, Listing> listings_;
};

}  // namespace partita
