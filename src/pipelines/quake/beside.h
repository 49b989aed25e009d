// A level and the files that go with it.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "formats/quake/bsp.h"
#include "partita/error.h"

namespace partita::quake {

/// Nothing changes until all have been written under other names, so a failure leaves no new level by old files.
class LevelFiles {
 public:
  explicit LevelFiles(std::filesystem::path level) : level_(std::move(level)) {}

  /// With no text, an old one is removed.
  void keep_beside(const char* extension, const std::optional<std::string>& text) {
    std::filesystem::path path = std::filesystem::path(level_).replace_extension(extension);
    if (text) return files_.emplace_front(std::move(path)).write(*text);
    stale_.push_back(std::move(path));
  }

  /// Light directions would fit no new lightmaps.
  void keep_colors(const std::optional<std::string>& lit) {
    keep_beside(".lit", lit);
    keep_beside(".lux", std::nullopt);
  }

  void keep_level(const Bsp& bsp) { files_.emplace_back(level_).write(format_bsp(level_, bsp)); }

  void commit() {
    for (OutputFile& file : files_) file.close();
    for (const std::filesystem::path& path : stale_) {
      std::error_code error;
      if (std::filesystem::remove(path, error); error)
        throw Error(path, "", "it is out of date and cannot be removed: " + error.message());
    }
    for (OutputFile& file : files_) file.commit();
  }

 private:
  std::filesystem::path level_;
  /// The level is last.
  std::deque<OutputFile> files_;
  std::vector<std::filesystem::path> stale_;
};

}  // namespace partita::quake
