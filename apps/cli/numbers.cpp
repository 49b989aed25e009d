// Options that are numbers, read the same in every locale.
#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cmath>

#include "arguments.h"

namespace partita::cli {
namespace {

double parse_number(std::string_view word) {
  while (word.starts_with(' ') || word.starts_with('+')) word.remove_prefix(1);
  while (word.ends_with(' ')) word.remove_suffix(1);
  double value = 0;
  const auto [end, error] = fast_float::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(value)) {
    throw UsageError(fmt::format("\"{}\" is not a finite number", word));
  }
  return value;
}

}  // namespace

std::vector<double> parse_numbers(std::string_view text, std::size_t least, std::size_t most, char separator) {
  std::vector<double> numbers;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    numbers.push_back(parse_number(text.substr(start, end - start)));
    start = end + 1;
  }
  if (numbers.size() >= least && numbers.size() <= most) return numbers;
  if (most == 1) throw UsageError("give one number, with a point for any fraction");
  const std::string count = most - least > 1 ? fmt::format("from {} to {}", least, most) : std::to_string(most);
  throw UsageError(fmt::format("give {} numbers with '{}' between them", count, separator));
}

std::uint32_t whole_number(double value, std::uint32_t least, std::uint32_t most) {
  if (value >= least && value <= most && value == std::floor(value)) return static_cast<std::uint32_t>(value);
  throw UsageError(fmt::format("{} is not a whole number from {} to {}", value, least, most));
}

void Arguments::number(const std::string& names, std::uint32_t& value, std::uint32_t least, std::uint32_t most,
                       const std::string& help) {
  const auto parse = [&value, least, most](const std::string& text) {
    value = whole_number(parse_numbers(text, 1, 1)[0], least, most);
  };
  option(names, "N", parse, help);
}

void Arguments::point(const std::string& names, PointArgument& point, const std::string& help) {
  const auto parse = [&point, names](const std::string& text) {
    point.name = names;
    point.numbers = parse_numbers(text, 2, 3);
  };
  option(names, "X,Y,Z", parse, help);
}

std::optional<Vec3> PointArgument::in(std::uint32_t dimensions) const {
  if (numbers.empty()) return std::nullopt;
  if (numbers.size() < dimensions) throw UsageError(name + " needs X,Y,Z for a 3D model");
  return Vec3{numbers[0], numbers[1], dimensions == 3 ? numbers[2] : 0};
}

}  // namespace partita::cli
