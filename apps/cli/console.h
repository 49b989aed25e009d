// Warnings and progress on standard error.
#pragma once

#include <chrono>
#include <set>
#include <string>
#include <string_view>

namespace partita::cli {

/// Work that ends quickly shows no progress. Longer work gets a bar on a terminal, and a line now and then elsewhere.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { erase_bar(); }

  void warn(std::string_view message);
  /// Names a stage the first time that it is met, with the time since the start.
  void announce(std::string_view stage);
  void show_progress(std::string_view stage, double done);

 private:
  using Clock = std::chrono::steady_clock;

  void erase_bar();

  bool is_terminal_;
  std::size_t bar_width_ = 0;
  Clock::time_point start_ = Clock::now();
  std::set<std::string, std::less<>> announced_;
  std::string stage_;
  Clock::time_point stage_start_;
  Clock::time_point next_update_;
};

}  // namespace partita::cli
