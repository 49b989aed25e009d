#include "formats/text/names.h"

#include <utf8.h>

#include <algorithm>
#include <unordered_map>

namespace partita {

std::string as_utf8(std::string_view name) {
  // From 0x80. The code page's other bytes have their own numbers in Unicode.
  constexpr std::u32string_view kMoved = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
  std::string text;
  for (std::size_t at = 0; (at = utf8::find_invalid(name)) != std::string_view::npos; name.remove_prefix(at + 1)) {
    const char32_t byte = static_cast<unsigned char>(name[at]);
    text += name.substr(0, at);
    utf8::append(byte < 0xa0 ? kMoved[byte - 0x80] : byte, text);
  }
  return text += name;
}

std::string lower_case(std::string_view name) {
  std::string lower(name);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter |= 0x20;
  }
  return lower;
}

std::string one_line_name(std::string_view name) {
  std::string line = as_utf8(name) + ' ';
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
  std::ranges::replace_if(line, is_control, '_');
  for (std::size_t at = line.find('#'); at != std::string::npos; at = line.find('#', at + 1)) {
    if ((at == 0 || line[at - 1] == ' ') && (line[at + 1] == ' ' || line[at + 1] == '#')) line[at] = '_';
  }
  line.erase(line.find_last_not_of(' ') + 1);
  line.erase(0, line.find_first_not_of(' '));
  if (line.ends_with('\\')) line.back() = '_';
  return line;
}

std::vector<std::string> distinct_names(std::span<const std::string> names, std::string_view reserved,
                                        std::string_view stand_in) {
  std::vector<std::string> result;
  std::unordered_map<std::string, std::size_t> last_numbers;
  for (const std::string& name : names) {
    std::string stem = one_line_name(name);
    if (stem.empty() || stem == reserved) stem = stand_in;
    std::string candidate = stem;
    while (!last_numbers.emplace(candidate, 1).second) candidate = stem + '_' + std::to_string(++last_numbers[stem]);
    result.push_back(std::move(candidate));
  }
  return result;
}

}  // namespace partita
