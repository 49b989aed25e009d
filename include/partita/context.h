// What every long call takes: threads to use, and where to send warnings and progress.
#pragma once

#include <functional>
#include <string_view>

namespace partita {

/// Nothing in a context changes a result. The callbacks may run on any thread, but never two at once.
struct Context {
  /// 0 uses every core.
  unsigned threads = 0;
  /// Gets one line about input that was repaired or passed over.
  std::function<void(std::string_view message)> on_warning{};
  /// Gets the name of a stage and the share of it that is done, from 0 to 1. Returning false makes the call throw
  /// `Cancelled`.
  std::function<bool(std::string_view stage, double done)> on_progress{};

  void warn(std::string_view message) const {
    if (on_warning) on_warning(message);
  }
};

}  // namespace partita
