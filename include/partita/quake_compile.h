// From a .map to a lit and playable Quake level, in memory (docs/quake.md).
#pragma once

#include <optional>

#include "partita/quake.h"
#include "partita/quake_light.h"
#include "partita/quake_vis.h"

namespace partita::quake {

struct CompileOptions {
  QbspOptions qbsp{};
  LevelVisOptions vis{};
  LightOptions light{};

  /// For the quick look.
  void make_draft() {
    vis.visibility.mode = VisMode::kFast;
    light.draft = true;
  }
};

struct CompileResult {
  QbspResult qbsp;
  /// None if the level leaks.
  std::optional<VisResult> vis;
  LightResult light;
  double qbsp_seconds = 0;
  double vis_seconds = 0;
  double light_seconds = 0;
};

/// Writes what `qbsp`, `vis` and `light` would, in turn. After an `Error` in any of them, an old level is whole.
CompileResult compile(const std::filesystem::path& map, const std::filesystem::path& level,
                      const CompileOptions& options = {}, const Context& context = {});

}  // namespace partita::quake
