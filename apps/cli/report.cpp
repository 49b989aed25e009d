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

void Report::answer_with_fields() {
  for (const auto& [key, value] : fields_) {
    std::string label = key;
    std::ranges::replace(label, '_', ' ');
    answer(
        fmt::format("{:<16} {}", label, std::visit([](const auto& held) { return fmt::format("{}", held); }, value)));
  }
}

std::string Report::json() const {
  nlohmann::ordered_json object;
  for (const auto& field : fields_) {
    std::visit([&](const auto& held) { object[field.first] = held; }, field.second);
  }
  object["seconds"] = {{"read", seconds_[0]}, {"work", seconds_[1]}, {"write", seconds_[2]}};
  return object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  return many.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, many);
}

}  // namespace partita::cli
