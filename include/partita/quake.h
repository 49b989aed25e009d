// The Quake level compiler: a .map in, a .bsp out (docs/quake.md).
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "partita/context.h"
#include "partita/runtime/math.h"

namespace partita::quake {

struct QbspOptions {
  /// Otherwise BSP2 is written only if a count overflows BSP29.
  bool bsp2 = false;
  /// If false, a count that overflows BSP29 is an error.
  bool allow_bsp2 = true;
  /// A leak writes its trail and no level.
  bool stop_at_leak = false;
  /// Liquids get lightmaps, so their faces are subdivided.
  bool lit_liquids = true;
  /// Liquids do not block visibility.
  bool see_through_liquids = true;
  bool collision_hulls = true;
  /// Space that no entity can reach becomes solid. If false, no leak is sought and no portals are written.
  bool fill = true;
  /// If false, the level holds only each texture's name and size.
  bool embed_textures = true;
  bool omit_detail = false;
  /// Adds the BSPX lump `BRUSHLIST`, for engines that collide with brushes.
  bool brush_list = false;
  /// A lit face spans at most 16 texels more than this, each way, after rounding outwards to 16; 0 is no limit. Most
  /// engines refuse more than 240.
  std::uint32_t subdivide = 240;
  /// Searched for WADs, before the usual places.
  std::vector<std::filesystem::path> wad_folders{};
};

/// A way from an entity to the outside.
struct Leak {
  std::string classname;
  std::uint32_t entity_line = 0;
  Vec3 entity_origin;
  /// The entity stands outside the walls, so no hole is to blame.
  bool is_stray = false;
  /// The narrowest place on the way. Its width is 0 if the way passes between no two brushes.
  Vec3 opening;
  double width = 0;
  /// Of the brushes around the opening, in rising order.
  std::vector<std::uint32_t> brush_lines;
  /// Of the last few brushes that the way goes through: they may look like walls, but do not seal.
  std::vector<std::uint32_t> unsealing_lines;
  /// From the entity to the outside.
  std::vector<Vec3> trail;
};

struct QbspResult {
  bool wrote_level = false;
  bool wrote_portals = false;
  bool is_bsp2 = false;
  std::uint32_t brushes = 0;
  std::uint32_t models = 0;
  std::uint32_t faces = 0;
  std::uint32_t nodes = 0;
  std::uint32_t leaves = 0;
  std::uint32_t clipnodes = 0;
  std::uint32_t clusters = 0;
  std::uint32_t portals = 0;
  /// Gaps between brushes that were too thin to count as leaks.
  std::uint32_t sealed_cracks = 0;
  /// Each through an opening of its own, and at most ten.
  std::vector<Leak> leaks;
  double read_seconds = 0;
  double write_seconds = 0;
};

/// Writes `level`, and beside it either its portals (.prt) or the trail of its first leak (.pts); a stale one of the
/// other kind is removed. Throws `Error`, and then leaves an old level whole.
QbspResult qbsp(const std::filesystem::path& map, const std::filesystem::path& level, const QbspOptions& options = {},
                const Context& context = {});

/// Replaces the entities of a compiled level, and nothing else. Throws `Error` if the map has another number of brush
/// models.
void update_entities(const std::filesystem::path& map, const std::filesystem::path& level, const Context& context = {});

}  // namespace partita::quake
