// Whole files in, and whole files out.
#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>

#include "base/buffer.h"

namespace partita {

/// Throws an `Error` that names the file.
[[nodiscard]] Buffer<char> read_file(const std::filesystem::path& path);

/// Writes to a temporary name beside `path`, and renames on `commit`. Without that, an existing file is left whole.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void write(std::span<const std::byte> bytes) { write({reinterpret_cast<const char*>(bytes.data()), bytes.size()}); }
  /// Ends the writing, so that only the rename is left to fail. `commit` does it otherwise.
  void close();
  void commit();

 private:
  [[noreturn]] void fail(std::error_code error) const;

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::ofstream stream_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace partita
