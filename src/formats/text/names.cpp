#include "formats/text/names.h"

#include <utf8.h>

#include <algorithm>
#include <unordered_map>

namespace partita {

std::string one_line_name(std::string_view name) {
  // The added blank keeps a cut-off last letter from being an error.
  std::string line = utf8::replace_invalid(std::string(name) + ' ');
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
