// Files for tests: a scratch folder, the examples, and the outside corpus.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/paths.h"
#include "base/system.h"
#include "partita/error.h"

namespace partita::test {

inline std::filesystem::path source_path(std::string_view name) {
  return std::filesystem::path(PARTITA_SOURCE_DIR) / name;
}

/// Real files and independent checkers, kept beside the repository.
inline std::filesystem::path shared_path(std::string_view name) { return source_path("../shared") / name; }

#define SKIP_WITHOUT(path) \
  if (!std::filesystem::exists(path)) GTEST_SKIP() << (path) << " is absent"

/// A new folder that goes away with this object.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directories(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / from_utf8(name); }

  std::filesystem::path write(std::string_view name, std::string_view bytes) const {
    write_file(*this / name, bytes);
    return *this / name;
  }

 private:
  static inline int folders_made = 0;
  std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                ("partita-test-" + std::to_string(process_id()) + "-" + std::to_string(folders_made++));
};

inline std::string contents_of(const std::filesystem::path& path) {
  const Buffer<char> bytes = read_file(path);
  return {bytes.begin(), bytes.end()};
}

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
