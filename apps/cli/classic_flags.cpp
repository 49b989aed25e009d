#include "classic_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "arguments.h"
#include "formats/text/scanner.h"

namespace partita::cli {
namespace {

constexpr auto kSharedFlags = std::to_array<ClassicFlag>({
    {"threads", ClassicFlag::kValue, "--threads"},
    {"verbose", ClassicFlag::kSets, "--verbose"},
    {"v", ClassicFlag::kSets, "--verbose"},
    {"quiet", ClassicFlag::kSets, "--warnings-only"},
    {"noverbose", ClassicFlag::kSets, "--warnings-only"},
    {"nopercent", ClassicFlag::kSets, "--no-progress"},
    {"noprogress", ClassicFlag::kSets, "--no-progress"},
    {"nostat", ClassicFlag::kSets, "--no-summary"},
    {"nolog", ClassicFlag::kAlways},
    {"nocolor", ClassicFlag::kAlways},
    {"help", ClassicFlag::kFixed, "--help"},
    {"h", ClassicFlag::kFixed, "--help"},
    {"?", ClassicFlag::kFixed, "--help"},
});

bool is_numbers(const std::string& word) {
  return word.find_first_not_of("0123456789+-. ") == std::string::npos &&
         word.find_first_of("0123456789") != std::string::npos;
}

const ClassicFlag& flag_called(std::string_view word, std::span<const ClassicFlag> flags) {
  const std::string_view name = word.substr(std::min(word.find_first_not_of('-'), word.size()));
  for (const std::span<const ClassicFlag> list : {flags, std::span<const ClassicFlag>(kSharedFlags)}) {
    for (const ClassicFlag& flag : list) {
      if (is_keyword(name, flag.name)) return flag;
    }
  }
  throw UsageError(fmt::format("there is no flag {}", word));
}

}  // namespace

std::vector<std::string> without_classic_flags(std::span<const std::string> words, std::span<const ClassicFlag> flags,
                                               const std::function<bool(const std::string&)>& is_ours) {
  std::vector<std::string> result;
  auto next = words.begin();
  while (next != words.end() && *next != "--") {
    const std::string& word = *next++;
    if (!word.starts_with('-') || (word.starts_with("--") && is_ours(word.substr(0, word.find('='))))) {
      result.push_back(word);
      continue;
    }
    const ClassicFlag& flag = flag_called(word, flags);
    if (flag.kind == ClassicFlag::kRefused) throw UsageError(word + " is a flag of ericw-tools that partita lacks");
    if (flag.kind == ClassicFlag::kValue || flag.kind == ClassicFlag::kUnusedValue) {
      if (next == words.end()) throw UsageError(word + " needs a value after it");
      if (flag.kind == ClassicFlag::kValue) result.insert(result.end(), {std::string(flag.ours), *next});
      ++next;
      continue;
    }
    const bool is_key = flag.kind == ClassicFlag::kKey || flag.kind == ClassicFlag::kKeyWithNumbers;
    if (is_key || flag.kind == ClassicFlag::kOptionalNumbers) {
      const auto end = std::find_if_not(next, words.end(), is_numbers);
      if (end == next && flag.kind == ClassicFlag::kKeyWithNumbers) throw UsageError(word + " needs a number after it");
      const std::string numbers = fmt::format("{}", fmt::join(std::exchange(next, end), end, " "));
      result.push_back(is_key ? fmt::format("--key={}={}", flag.name, numbers.empty() ? "1" : numbers)
                              : fmt::format("{}{}", flag.ours, numbers.empty() ? "auto" : numbers));
      continue;
    }
    const bool has_value = next != words.end() && (*next == "1" || *next == "0" || *next == "-1");
    const bool is_on = !has_value || *next++ == "1";
    if (flag.kind == ClassicFlag::kSets || flag.kind == ClassicFlag::kClears) {
      result.push_back(fmt::format("{}={}", flag.ours, is_on == (flag.kind == ClassicFlag::kSets)));
    } else if (!is_on && flag.kind != ClassicFlag::kIdle) {
      throw UsageError(word + " cannot be switched off");
    } else if (flag.kind == ClassicFlag::kFixed) {
      result.emplace_back(flag.ours);
    }
  }
  result.insert(result.end(), next, words.end());
  return result;
}

std::string classic_flag_list(std::span<const ClassicFlag> flags) {
  constexpr std::size_t kWidth = 100;
  std::string lines;
  std::string line = " ";
  for (const std::span<const ClassicFlag> list : {flags, std::span<const ClassicFlag>(kSharedFlags)}) {
    for (const ClassicFlag& flag : list) {
      if (flag.kind == ClassicFlag::kRefused) continue;
      if (line.size() + flag.name.size() > kWidth) {
        lines += line + '\n';
        line = " ";
      }
      line += fmt::format(" -{}", flag.name);
    }
  }
  return lines + line;
}

}  // namespace partita::cli
