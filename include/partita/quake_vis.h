// Visibility for a compiled Quake level.
#pragma once

#include <cstdint>
#include <filesystem>

#include "partita/context.h"
#include "partita/vis_options.h"

namespace partita::quake {

/// Which surfaces make a sound in the leaves that may see them.
struct AmbientSounds {
  bool sky = true;
  bool water = true;
  bool slime = true;
  bool lava = true;
};

struct LevelVisOptions {
  VisOptions visibility{};
  AmbientSounds ambient{};
  /// If false, or if there is no .prt beside the level, the portals are rebuilt from its tree.
  bool use_portal_file = true;
  /// Only for rebuilt portals: a .prt has already decided.
  bool see_through_liquids = true;
};

struct VisResult {
  bool read_portal_file = false;
  /// The world's leaves, not counting solid leaf 0.
  std::uint32_t leaves = 0;
  /// What the portals join. Leaves that only detail divides are one cell.
  std::uint32_t cells = 0;
  /// Groups of cells that share a row. Fewer than the cells only under `max_cells`.
  std::uint32_t clusters = 0;
  std::uint32_t portals = 0;
  /// Leaves that a leaf may see.
  double average_visible = 0;
  /// Of the visibility lump.
  std::uint64_t bytes = 0;
  double read_seconds = 0;
  double write_seconds = 0;
};

/// Replaces the level's visibility and ambient sound levels. Throws `Error` if the level leaks, or if its .prt is
/// damaged or is another level's. After any failure the level is as it was.
VisResult vis(const std::filesystem::path& level, const LevelVisOptions& options = {}, const Context& context = {});

}  // namespace partita::quake
