#include "base/files.h"

#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <random>

#include "base/paths.h"
#include "partita/error.h"

namespace partita {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

}  // namespace

Buffer<char> read_file(const fs::path& path) {
  const auto failure = [&](std::error_code error) { return Error(path, "", "cannot be read: " + error.message()); };
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw failure(error);

  errno = 0;
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw failure(last_error());
  Buffer<char> bytes(size);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) throw failure(last_error());
  return bytes;
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  // Writing through a link keeps the link.
  std::error_code error;
  target_ = real_path(path_, error);
  if (error) fail(error);
  const fs::file_status old = fs::status(target_, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) throw Error(path_, "", "cannot be written: it is not a plain file");

  // A rename would replace a read-only file too.
  errno = 0;
  if (fs::exists(old) && !std::ofstream(target_, std::ios::app) && errno == EACCES) fail(last_error());

  // Programs in two containers may have one process id, and share a folder.
  static const unsigned salt = std::random_device()();
  static std::atomic<unsigned> files_opened = 0;
  temporary_ = target_.parent_path() / fmt::format(".partita-{}-{:x}-{}.tmp", process_id(), salt, files_opened++);
  stream_.open(temporary_, std::ios::binary);
  if (!stream_) fail(last_error());
  if (fs::exists(old)) fs::permissions(temporary_, old.permissions(), error);
}

OutputFile::~OutputFile() {
  if (temporary_.empty()) return;
  stream_.close();
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (!stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()))) fail(last_error());
}

void OutputFile::close() {
  if (stream_.is_open()) stream_.close();
  if (!stream_) fail(last_error());
}

void OutputFile::commit() {
  close();
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) fail(error);
  temporary_.clear();
}

void OutputFile::fail(std::error_code error) const { throw Error(path_, "", "cannot be written: " + error.message()); }

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace partita
