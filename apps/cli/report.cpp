#include "report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace partita::cli {

void Report::finished(Stage stage) {
  const auto now = std::chrono::steady_clock::now();
  seconds_.at(static_cast<std::size_t>(stage)) +=
      std::chrono::duration<double>(now - std::exchange(stage_start_, now)).count();
}

void Report::finished_call(double read_seconds, double write_seconds) {
  finished(Stage::kWork);
  seconds_[static_cast<std::size_t>(Stage::kRead)] += read_seconds;
  seconds_[static_cast<std::size_t>(Stage::kWork)] -= read_seconds + write_seconds;
  seconds_[static_cast<std::size_t>(Stage::kWrite)] += write_seconds;
}

std::string Report::field_lines() const {
  std::string lines;
  for (const auto& [key, value] : fields_) {
    std::string label = key;
    std::ranges::replace(label, '_', ' ');
    lines +=
        fmt::format("{:<16} {}\n", label, std::visit([](const auto& held) { return fmt::format("{}", held); }, value));
  }
  return lines;
}

std::string Report::text(bool summary, bool verbose) const {
  std::string lines = summary ? answer_ + remarks_ : answer_;
  if (!verbose) return lines;
  if (const std::string fields = field_lines(); lines.find(fields) == std::string::npos) lines += fields;
  return lines + fmt::format("{:<16} {:.3f} to read, {:.3f} to work, {:.3f} to write\n", "seconds", seconds_[0],
                             seconds_[1], seconds_[2]);
}

std::string Report::json() const {
  const auto object_of = [](const Fields& fields) {
    nlohmann::ordered_json object = nlohmann::ordered_json::object();
    for (const auto& field : fields) std::visit([&](const auto& held) { object[field.first] = held; }, field.second);
    return object;
  };
  nlohmann::ordered_json object = object_of(fields_);
  for (const auto& [key, items] : lists_) {
    nlohmann::ordered_json& list = object[key] = nlohmann::ordered_json::array();
    for (const Fields& item : items) list.push_back(object_of(item));
  }
  object["seconds"] = {{"read", seconds_[0]}, {"work", seconds_[1]}, {"write", seconds_[2]}};
  return object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

std::string json_string(const std::string& text) {
  return nlohmann::ordered_json(text).dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  return many.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, many);
}

}  // namespace partita::cli
