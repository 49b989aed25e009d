#include "formats/text/scanner.h"

#include <fmt/format.h>
#include <utf8.h>

#include "base/files.h"
#include "partita/error.h"

namespace partita {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
// Stands for a line end that a backslash removed: a blank to the scanner, but still counted as a line.
constexpr char kJoinedLineEnd = '\v';

Buffer<char> utf16_to_utf8(const std::filesystem::path& path, std::string_view bytes) {
  const std::size_t high = bytes[0] == '\xfe' ? 0 : 1;
  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t i = 0; i < units.size(); ++i) {
    const auto byte = [&](std::size_t which) { return static_cast<unsigned char>(bytes[2 * i + which]); };
    units[i] = static_cast<char16_t>(byte(high) << 8 | byte(1 - high));
  }
  try {
    const std::string text = utf8::utf16to8(units);
    Buffer<char> result(text.size());
    std::ranges::copy(text, result.begin());
    return result;
  } catch (const utf8::exception&) {
    throw Error(path, "", "starts as UTF-16 text but does not go on as such");
  }
}

}  // namespace

TextFile::TextFile(const std::filesystem::path& path) : TextFile(path, read_file(path)) {}

TextFile::TextFile(std::filesystem::path path, Buffer<char> bytes)
    : path_(std::move(path)), bytes_(std::move(bytes)), text_(bytes_) {
  if (is_utf16(text())) {
    bytes_ = utf16_to_utf8(path_, text());
    text_ = bytes_;
  }
  while (text().starts_with("\xef\xbb\xbf")) text_ = text_.subspan(3);
  while (text().ends_with('\0')) text_ = text_.first(text_.size() - 1);

  for (std::size_t at = text().find('\r'); at != kNowhere; at = text().find('\r', at + 1)) {
    if (at + 1 == text_.size() || text_[at + 1] != '\n') text_[at] = '\n';
  }
  if (const std::size_t at = text().find('\0'); at != kNowhere) {
    throw Error(path_, place_of(&text_[at]), "holds a zero byte: it is damaged, or is not text; save it as UTF-8");
  }
}

void TextFile::join_continued_lines() {
  const std::string_view all = text();
  for (std::size_t at = all.find('\\'); at != kNowhere; at = all.find('\\', at + 1)) {
    const std::size_t line_end = all.find_first_not_of(" \t\r", at + 1);
    if (line_end == kNowhere || all[line_end] != '\n') continue;
    // A comment may end in a Windows folder's name.
    const std::size_t before = all.find_last_of("#\n\v", at);
    if (before != kNowhere && all[before] == '#') continue;
    text_[at] = ' ';
    text_[line_end] = kJoinedLineEnd;
  }
}

std::vector<std::string_view> TextFile::chunks(std::size_t size) const {
  std::vector<std::string_view> result;
  for (std::string_view rest = text(); !rest.empty(); rest.remove_prefix(result.back().size())) {
    result.push_back(rest.substr(0, rest.find('\n', size)));
  }
  return result;
}

std::string TextFile::place_of(const char* at) const {
  // The end of the text belongs to its last line.
  if (!text_.empty() && at == text_.data() + text_.size()) --at;
  const auto ends_line = [](char letter) { return letter == '\n' || letter == kJoinedLineEnd; };
  return fmt::format("line {}", 1 + std::count_if(text().data(), at, ends_line));
}

std::string in_quotes(std::string_view word) {
  constexpr std::size_t kLongest = 60;
  std::string start(word.substr(0, kLongest));
  return '"' + utf8::replace_invalid(start + (word.size() > kLongest ? "...\"" : "\""));
}

std::string_view Scanner::name() {
  has_word();
  const char* start = at_;
  const char* stop = at_;
  for (; at_ != end_ && *at_ != '\n'; ++at_) {
    if (*at_ == '#' && (at_ == start || is_blank(at_[-1])) && ends_word(at_ + 1)) break;
    if (!is_blank(*at_)) stop = at_ + 1;
  }
  return {start, stop};
}

void Scanner::fail(std::string cause) const { throw Error(file_->path(), file_->place_of(at_), std::move(cause)); }

void Scanner::fail_expecting(std::string_view expected) const {
  if (const std::string_view found = peek_word(); !found.empty()) {
    fail(fmt::format("expected {}, found {}", expected, in_quotes(found)));
  }
  const bool ends_file = !Scanner(*file_, {at_, file_->text().data() + file_->text().size()}).find_word();
  fail(fmt::format("expected {}, but the {} ends", expected, ends_file ? "file" : "line"));
}

void Scanner::fail_number(std::string_view expected) const {
  const std::string_view found = peek_word();
  const std::string_view digits = found.substr(found.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [stop, error] = fast_float::from_chars(digits.data(), digits.data() + digits.size(), value);
  const std::string_view rest(stop, digits.data() + digits.size());

  if (error == std::errc() && (!std::isfinite(value) || rest.starts_with('#'))) {
    fail(in_quotes(found) + " is not a finite number");
  }
  if (error == std::errc() && rest.empty() && std::abs(value) >= 1e18) fail(in_quotes(found) + " is too large");
  if (rest.starts_with(',') || rest.starts_with(';')) {
    const bool is_decimal = rest.size() > 1 && rest[0] == ',' && std::ranges::count(found, ',') == 1;
    fail(in_quotes(found) + (is_decimal ? " has a decimal comma; write numbers with a point, as in 1.5"
                                        : " is not a number; put spaces between numbers, not commas or semicolons"));
  }
  fail_expecting(expected);
}

}  // namespace partita
