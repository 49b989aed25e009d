// Words and numbers from lines of text.
#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "partita/runtime/math.h"

namespace partita {

inline bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"); }

/// The text of a file, without its byte-order mark, as UTF-8 if it was UTF-16, and with '\n' ending every line.
class TextFile {
 public:
  explicit TextFile(const std::filesystem::path& path);
  /// Throws `Error` if `bytes` are not text.
  TextFile(std::filesystem::path path, Buffer<char> bytes);

  /// Joins each line that ends in a backslash to the next. Line numbers stay as they were.
  void join_continued_lines();

  /// Runs of whole lines, each of about `size` bytes.
  [[nodiscard]] std::vector<std::string_view> chunks(std::size_t size) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string_view text() const { return {text_.data(), text_.size()}; }
  /// "line 12". It counts from the start, so keep it for messages.
  [[nodiscard]] std::string place_of(const char* at) const;

 private:
  std::filesystem::path path_;
  Buffer<char> bytes_;
  std::span<char> text_;
};

/// Compares in any letter case. `keyword` is in lower case.
inline bool is_keyword(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a | 0x20 : a) == b; });
}

/// A user's word for a message: in quotes, short, and valid UTF-8.
[[nodiscard]] std::string in_quotes(std::string_view word);

/// A cursor that leaves its line only when told to. A '#' starts a comment. What it cannot read, it throws as an
/// `Error` with the line.
class Scanner {
 public:
  explicit Scanner(const TextFile& file) : Scanner(file, file.text()) {}
  Scanner(const TextFile& file, std::string_view part) : file_(&file), at_(part.data()), end_(at_ + part.size()) {}

  /// Moves to the next word, on this line or a later one. False at the end of the text.
  bool find_word() {
    while (!has_word()) {
      if (at_ == end_) return false;
      skip_line();
    }
    return true;
  }

  /// Moves to the next word on this line, if there is one.
  bool has_word() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
    return !ends_word(at_);
  }

  void skip_line() {
    const void* line_end = at_ == end_ || *at_ == '\n' ? at_ : std::memchr(at_, '\n', bytes_left());
    at_ = line_end == nullptr || line_end == end_ ? end_ : static_cast<const char*>(line_end) + 1;
  }

  /// Empty at the end of the line.
  std::string_view word() {
    has_word();
    const char* start = at_;
    while (!ends_word(at_)) ++at_;
    return {start, at_};
  }

  [[nodiscard]] std::string_view peek_word() const { return Scanner(*this).word(); }

  /// The rest of the line, trimmed. "Material #25" is a name, so here a comment needs a blank on both sides of its '#'.
  std::string_view name();

  /// Takes `letter` if it comes next, with no blank before it.
  bool take(char letter) {
    if (at_ == end_ || *at_ != letter) return false;
    ++at_;
    return true;
  }

  /// Takes the next word if it is `keyword`, in any letter case.
  bool take_word(std::string_view keyword) {
    has_word();
    const std::string_view next(at_, std::min(keyword.size(), bytes_left()));
    if (!is_keyword(next, keyword) || !ends_word(at_ + next.size())) return false;
    at_ += next.size();
    return true;
  }

  /// A finite number.
  template <class Real = double>
  Real number() {
    has_word();
    const bool has_plus = bytes_left() > 1 && at_[0] == '+' && at_[1] != '-';
    Real value{};
    const auto [stop, error] = fast_float::from_chars(has_plus ? at_ + 1 : at_, end_, value);
    if (error != std::errc() || !ends_word(stop) || !std::isfinite(value)) fail_number("a number");
    at_ = stop;
    return value;
  }

  template <class Real = double>
  Vector3<Real> vector() {
    return {number<Real>(), number<Real>(), number<Real>()};
  }

  /// A whole number that ends its word or is followed by `separator`.
  std::int64_t integer(char separator = ' ') {
    has_word();
    const char* stop = at_;
    const bool negative = stop != end_ && *stop == '-';
    if (negative || (stop != end_ && *stop == '+')) ++stop;
    const char* digits = stop;
    std::uint64_t value = 0;
    for (; stop != end_ && *stop >= '0' && *stop <= '9'; ++stop)
      value = value * 10 + static_cast<unsigned>(*stop - '0');
    if (stop == digits || stop - digits > 18 || !(ends_word(stop) || *stop == separator)) fail_number("a whole number");
    at_ = stop;
    return negative ? -static_cast<std::int64_t>(value) : static_cast<std::int64_t>(value);
  }

  [[nodiscard]] bool at_word_end() const { return ends_word(at_); }
  [[nodiscard]] const char* position() const { return at_; }
  [[nodiscard]] std::size_t bytes_left() const { return static_cast<std::size_t>(end_ - at_); }

  [[noreturn]] void fail(std::string cause) const;
  /// Says that `expected` should have come next, and what came instead.
  [[noreturn]] void fail_expecting(std::string_view expected) const;

  static constexpr bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' ' && letter != '\n'; }

 private:
  // "1.#INF" is one word: it is how older Windows programs print an infinity.
  bool ends_word(const char* at) const {
    if (at == end_ || static_cast<unsigned char>(*at) <= ' ') return true;
    return *at == '#' && (at == file_->text().data() || at[-1] != '.');
  }

  [[noreturn]] void fail_number(std::string_view expected) const;

  const TextFile* file_;
  const char* at_;
  const char* end_;
};

}  // namespace partita
