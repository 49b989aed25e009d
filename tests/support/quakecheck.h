// Judging a level's visibility with the outside checker, which shares no code with partita.
#pragma once

#include "support/meshcheck.h"

namespace partita::test {

/// How many of `lines` clear sight lines the level's visibility denies.
inline double culled_sight_lines(const std::filesystem::path& level, int lines) {
  const std::string json = run_program({kQuakecheck, level, "--lines", std::to_string(lines)}).out;
  if (figure(json, "has_vis") == 0) throw std::runtime_error(level.string() + " has no visibility");
  return figure(json, "culled_sight_lines");
}

}  // namespace partita::test
