#include "formats/quake/lexer.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/text/scanner.h"
#include "partita/error.h"

namespace partita::quake {

void Lexer::skip_to_line_end() {
  const std::string_view rest(at_, end_);
  at_ += std::min(rest.find('\n'), rest.size());
}

bool Lexer::may_follow_string(const char* at) const {
  const char* next = after_blanks(at);
  if (next == end_ || *next == '\n' || *next == '}' || (*next == '/' && starts_comment(next))) return true;
  return next != at && *next == '"' && next + 1 != end_ && !is_space(next[1]);
}

std::string_view Lexer::quoted() {
  if (peek() != '"') fail_expecting("text in quotes");
  const char* first = at_ + 1;
  const char* last = std::find(first, end_, '"');
  while (last != end_ && last[-1] == '\\' && !may_follow_string(last + 1)) last = std::find(last + 1, end_, '"');

  // Text may span lines, but far more often the quote found opens the next line's key.
  const auto line_ends = std::count(first, last, '\n');
  if (last == end_ || (line_ends > 0 && !may_follow_string(last + 1))) fail("this quote is never closed");
  line_ += static_cast<std::uint32_t>(line_ends);
  at_ = last + 1;
  return {first, last};
}

double Lexer::any_number() {
  const bool has_plus = peek() == '+' && end_ - at_ > 1 && at_[1] != '-';
  double value = 0;
  const auto [stop, error] = fast_float::from_chars(has_plus ? at_ + 1 : at_, end_, value);
  if (error != std::errc()) fail_expecting("a number");
  if (stop != end_ && !is_space(*stop) && *stop != ')' && *stop != ']' && *stop != '}' && !starts_comment(stop)) {
    if (*stop != ',') fail_expecting("a number");
    fail(in_quotes(peek_word()) + " has a comma; write numbers with a point, as in 1.5, and with spaces between them");
  }
  if (!std::isfinite(value)) fail(in_quotes(peek_word()) + " is not a finite number");
  at_ = stop;
  return value;
}

std::int32_t Lexer::integer(std::string_view meaning, std::int32_t least, std::int32_t most) {
  if (peek() == '\n') fail_expecting(meaning);
  const char* start = at_;
  const double value = number();
  if (value < least || value > most || value != std::floor(value)) {
    at_ = start;
    fail_expecting(fmt::format("{} from {} to {}", meaning, least, most));
  }
  return static_cast<std::int32_t>(value);
}

void Lexer::fail(std::string cause) const {
  const std::string_view before(start_, at_);
  const std::size_t line_start = before.rfind('\n') + 1;
  const std::size_t column = before.size() - line_start + 1;
  throw Error(*path_, fmt::format("{}{}line {}, column {}", part_, part_.empty() ? "" : ", ", line_, column),
              std::move(cause));
}

void Lexer::fail_expecting_sign(char sign) const { fail_expecting(std::string{'"', sign, '"'}); }

void Lexer::fail_expecting(std::string_view expected) const {
  if (const std::string_view found = peek_word(); !found.empty()) {
    fail(fmt::format("expected {}, found {}", expected, in_quotes(found)));
  }
  fail(fmt::format("expected {}, but the {} ends", expected, Lexer(*this).find_token() ? "line" : "text"));
}

}  // namespace partita::quake
