// Timing a program that changes a Quake level in place.
#pragma once

#include "partita/runtime/math.h"
#include "support/places.h"
#include "support/processes.h"

namespace partita::bench {

/// A copy of a level and its portals, for one program to work on.
class LevelCopy {
 public:
  explicit LevelCopy(std::filesystem::path source) {
    static_cast<void>(folder_.write("level.bsp", test::contents_of(source)));
    if (exists(source.replace_extension(".prt")))
      static_cast<void>(folder_.write("level.prt", test::contents_of(source)));
  }

  [[nodiscard]] std::filesystem::path path() const { return folder_ / "level.bsp"; }

  [[nodiscard]] Measured run_once(Command command, bool with_usage = false) const {
    command.push_back(path());
    Measured measured = measure(command, with_usage);
    if (measured.outcome.status != 0) throw std::runtime_error(measured.outcome.err);
    return measured;
  }

  /// The best of three runs, or of as many as start within three seconds.
  [[nodiscard]] double seconds_for(const Command& command) const {
    double best = Box::kFar;
    double spent = 0;
    for (int round = 0; round < 3 && spent < 3; ++round) {
      const double seconds = run_once(command).milliseconds / 1000;
      best = std::min(best, seconds);
      spent += seconds;
    }
    return best;
  }

  [[nodiscard]] std::string checked(const std::filesystem::path& reference, const char* lines) const {
    return test::run_program({test::kQuakecheck, path(), reference, "--lines", lines}).out;
  }

 private:
  test::ScratchFolder folder_;
};

}  // namespace partita::bench
