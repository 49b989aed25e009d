// Files for tests: the examples and the outside corpus.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "partita/error.h"
#include "support/places.h"
#include "support/scratch.h"

namespace partita::test {

inline std::filesystem::path source_path(std::string_view name) {
  return std::filesystem::path(PARTITA_SOURCE_DIR) / name;
}

/// Real files and independent checkers, kept beside the repository.
inline std::filesystem::path shared_path(std::string_view name) { return source_path("../shared") / name; }

#define SKIP_WITHOUT(path) \
  if (!std::filesystem::exists(path)) GTEST_SKIP() << (path) << " is absent"

/// The message of the `Error` that `work` throws; empty if it throws none.
template <class Work>
std::string error_from(Work&& work) {
  try {
    static_cast<void>(work());
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace partita::test
