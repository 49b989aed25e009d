// How the library reports input that it cannot use.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace partita {

/// The input or the machine is at fault. `what()` is one line: "file: place: cause".
class Error : public std::runtime_error {
 public:
  /// `place` is a phrase such as "line 12" or "face 7". It and `file` may be empty.
  Error(const std::filesystem::path& file, std::string place, std::string cause);
  explicit Error(std::string cause) : Error({}, {}, std::move(cause)) {}

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  std::filesystem::path file_;
  std::string place_;
  std::string cause_;
};

/// A progress callback asked to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

/// "file: place: cause", less its empty parts, with control characters escaped so that it stays one line.
[[nodiscard]] std::string located_message(const std::filesystem::path& file, std::string_view place,
                                          std::string_view cause);

}  // namespace partita
