// What a command tells its user: sentences for a person, or counts and times as JSON.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "partita/context.h"

namespace partita::cli {

enum class Stage { kRead, kWork, kWrite };

class Report {
 public:
  using Value = std::variant<bool, std::uint64_t, double, std::string, std::vector<std::uint64_t>, std::vector<double>,
                             std::vector<std::string>>;
  using Fields = std::vector<std::pair<std::string, Value>>;

  /// For a command that prints before it ends.
  bool is_json = false;

  void set(std::string key, Value value) { fields_.emplace_back(std::move(key), std::move(value)); }
  void count(std::string key, std::uint64_t value) { set(std::move(key), value); }
  /// An array of objects, only for JSON.
  void set_list(std::string key, std::vector<Fields> items) { lists_.emplace_back(std::move(key), std::move(items)); }

  /// A line for a person, left out by --quiet.
  void say(const std::string& line) { remarks_ += line + '\n'; }
  /// A line for a person that is the command's whole point, so --quiet keeps it.
  void answer(const std::string& line) { answer_ += line + '\n'; }
  /// Gives every field so far as the answer.
  void answer_with_fields() { answer_ += field_lines(); }
  /// The command ran, and found its input at fault.
  void fail() { failed_ = true; }

  /// The time since the last call was spent on `stage`.
  void finished(Stage stage);
  /// The same for the work of a library call that times its own reading and writing.
  void finished_call(double read_seconds, double write_seconds);

  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] std::string text(bool summary, bool verbose) const;
  [[nodiscard]] std::string json() const;

 private:
  [[nodiscard]] std::string field_lines() const;

  Fields fields_;
  std::vector<std::pair<std::string, std::vector<Fields>>> lists_;
  std::string answer_;
  std::string remarks_;
  bool failed_ = false;
  std::array<double, 3> seconds_{};
  std::chrono::steady_clock::time_point stage_start_ = std::chrono::steady_clock::now();
};

/// In quotes, with escapes.
[[nodiscard]] std::string json_string(const std::string& text);

/// "1 node", "2 nodes".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {});

}  // namespace partita::cli
