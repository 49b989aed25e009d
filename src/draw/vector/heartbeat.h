// Lets a loop whose steps may be quick or very slow be cancelled.
#pragma once

#include <cstddef>

#include "base/progress.h"

namespace partita::draw {

/// Each thread needs its own.
class Heartbeat {
 public:
  explicit Heartbeat(Progress& progress) : progress_(progress) {}

  /// Counts a step that looked at so many facets or edges. Now and then it may throw `Cancelled`.
  void step(std::size_t looked_at) {
    work_ += looked_at + 1;
    if (work_ < kWorkPerBeat) return;
    work_ = 0;
    progress_.advance(0);
  }

 private:
  static constexpr std::size_t kWorkPerBeat = 1 << 14;

  Progress& progress_;
  std::size_t work_ = 0;
};

}  // namespace partita::draw
