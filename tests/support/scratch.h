// Files that last as long as a test or a benchmark.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/paths.h"
#include "base/system.h"

namespace partita::test {

/// A new folder that goes away with this object.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directories(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / from_utf8(name); }

  // NOLINTNEXTLINE(modernize-use-nodiscard): some files are only found by name.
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

}  // namespace partita::test
