#include "console.h"

#include <fmt/format.h>

#include <cmath>
#include <iostream>

#include "base/system.h"

namespace partita::cli {

using namespace std::chrono_literals;

Console::Console() : is_terminal_(standard_error_is_terminal()) {}

void Console::warn(std::string_view message) {
  erase_bar();
  std::cerr << fmt::format("partita: warning: {}\n", message);
}

void Console::announce(std::string_view stage) {
  if (!announced_.emplace(stage).second) return;
  erase_bar();
  const std::chrono::duration<double> elapsed = Clock::now() - start_;
  std::cerr << fmt::format("partita: {:.3f} s: {}\n", elapsed.count(), stage);
}

void Console::show_progress(std::string_view stage, double done) {
  const Clock::time_point now = Clock::now();
  if (stage != stage_) {
    stage_ = stage;
    stage_start_ = now;
    next_update_ = now + (is_terminal_ ? 300ms : 2s);
  }
  if (now < next_update_) return;
  next_update_ = now + (is_terminal_ ? 100ms : 2s);

  const double elapsed = std::chrono::duration<double>(now - stage_start_).count();
  const std::string left = done > 0.01 ? fmt::format(", {:.0f} s left", std::ceil(elapsed * (1 - done) / done)) : "";
  const std::string figures = fmt::format("{:.0f}%{}", std::floor(100 * done), left);
  if (!is_terminal_) {
    std::cerr << fmt::format("partita: {} {}\n", stage, figures);
    return;
  }
  constexpr int kCells = 30;
  const std::string bar =
      fmt::format("{} [{:-<{}}] {}", stage, std::string(static_cast<std::size_t>(done * kCells), '#'), kCells, figures);
  std::cerr << fmt::format("\r{:<{}}", bar, std::max(bar_width_, bar.size()));
  bar_width_ = bar.size();
}

void Console::erase_bar() {
  if (bar_width_ > 0) std::cerr << '\r' + std::string(bar_width_, ' ') + '\r';
  bar_width_ = 0;
}

}  // namespace partita::cli
