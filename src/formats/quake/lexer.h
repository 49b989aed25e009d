// The words, numbers and quoted strings of Quake's text files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "partita/runtime/math.h"

namespace partita::quake {

/// A cursor that only `find_token` and `quoted` take off its line. What it cannot read, it throws as an `Error` with
/// the line and the column, which counts bytes. `path`, `text` and `part` must outlive it.
class Lexer {
 public:
  /// `part` says where in the file `text` lies, if it is not all of it.
  Lexer(const std::filesystem::path& path, std::string_view text, std::string_view part = {})
      : path_(&path), part_(part), start_(text.data()), at_(start_), end_(start_ + text.size()) {}

  /// Moves over blanks, line ends and comments. False at the end of the text.
  bool find_token() {
    for (; at_ != end_; ++at_) {
      if (starts_comment(at_)) {
        skip_to_line_end();
        if (at_ == end_) break;
      }
      if (!is_space(*at_)) return true;
      if (*at_ == '\n') ++line_;
    }
    return false;
  }

  /// Moves over blanks, and gives the next byte: '\n' at the end of the text.
  char peek() {
    at_ = after_blanks(at_);
    return at_ == end_ ? '\n' : *at_;
  }

  bool take(char sign) {
    if (end_ - at_ > 1 && at_[0] == ' ' && at_[1] == sign) {
      at_ += 2;
      return true;
    }
    if (peek() != sign) return false;
    ++at_;
    return true;
  }

  void expect(char sign) {
    if (!take(sign)) fail_expecting_sign(sign);
  }

  /// A run of bytes up to a blank. Empty at the end of the line.
  std::string_view word() {
    peek();
    const char* start = at_;
    while (at_ != end_ && !is_space(*at_)) ++at_;
    return {start, at_};
  }

  [[nodiscard]] std::string_view peek_word() const { return Lexer(*this).word(); }

  /// The bytes between two quotes, unchanged. A backslash keeps a quote inside, unless that quote looks like the end.
  std::string_view quoted();

  /// A finite number.
  [[gnu::always_inline]] double number() {
    // Most numbers in a map are short and whole, and come after one blank.
    constexpr int kMostDigits = 6;
    if (end_ - at_ < kMostDigits + 3) return any_number();
    const char* sign = *at_ == ' ' ? at_ + 1 : at_;
    const bool negative = *sign == '-';
    const char* digits = negative ? sign + 1 : sign;
    int count = 0;
    int value = 0;
    for (; count < kMostDigits && digits[count] >= '0' && digits[count] <= '9'; ++count) {
      value = value * 10 + (digits[count] - '0');
    }
    if (count == 0 || !is_space(digits[count])) return any_number();
    at_ = digits + count;
    return negative ? -static_cast<double>(value) : value;
  }

  /// A whole number from `least` to `most`. `meaning` is for the message.
  std::int32_t integer(std::string_view meaning, std::int32_t least, std::int32_t most);

  /// Three numbers in parentheses.
  Vec3 point() {
    expect('(');
    const Vec3 result{number(), number(), number()};
    expect(')');
    return result;
  }

  [[nodiscard]] std::uint32_t line() const { return line_; }

  [[noreturn]] void fail(std::string cause) const;
  /// Says that `expected` should have come next, and what came instead.
  [[noreturn]] void fail_expecting(std::string_view expected) const;

 private:
  static constexpr bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

  const char* after_blanks(const char* at) const {
    while (at != end_ && is_space(*at) && *at != '\n') ++at;
    return at;
  }

  // QuArK starts its comments with a semicolon.
  bool starts_comment(const char* at) const { return *at == ';' || (*at == '/' && at + 1 != end_ && at[1] == '/'); }

  void skip_to_line_end();
  bool may_follow_string(const char* at) const;
  double any_number();
  [[noreturn]] void fail_expecting_sign(char sign) const;

  const std::filesystem::path* path_;
  std::string_view part_;
  const char* start_;
  const char* at_;
  const char* end_;
  std::uint32_t line_ = 1;
};

}  // namespace partita::quake
