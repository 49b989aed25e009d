// The files that go with a level.
#pragma once

#include <optional>
#include <string>

#include "base/files.h"
#include "partita/error.h"

namespace partita::quake {

/// Writes one of the files beside the level, or removes a stale one.
inline void keep_beside(std::filesystem::path level, const char* extension, const std::optional<std::string>& text) {
  level.replace_extension(extension);
  if (text) return write_file(level, *text);
  std::error_code error;
  if (std::filesystem::remove(level, error); error)
    throw Error(level, "", "it is out of date and cannot be removed: " + error.message());
}

}  // namespace partita::quake
