// Nodes, blockmap and reject for the maps of a Doom WAD (docs/doom.md).
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "partita/context.h"

namespace partita::doom {

/// kAuto is vanilla where the map fits it, and else XNOD. A format that is named and does not fit is an error.
enum class PlainNodes : std::uint8_t { kAuto, kVanilla, kDeep, kXnod, kNone };

/// kLumps is v2 where the map fits it, and else v5. The XGL versions rise likewise. kAuto is kXgln beside XNOD, and
/// else kLumps.
enum class GlNodes : std::uint8_t { kNone, kAuto, kLumps, kV5, kXgln, kXgl2, kXgl3 };

enum class NodeStrategy : std::uint8_t { kFast, kBest };

enum class RejectTable : std::uint8_t {
  kSight,  ///< Marks the pairs of sectors that no line of sight can join; in vast open ground fewer, with a warning.
  kZero,   ///< Marks no pair.
  kKeep,   ///< The old table, or zeros if there is none of the right size.
  kEmpty,  ///< A lump of no bytes, which only later ports take.
};

/// A UDMF map gets XGL nodes and nothing else, whatever is asked.
struct NodesOptions {
  PlainNodes plain = PlainNodes::kAuto;
  GlNodes gl = GlNodes::kNone;
  bool compress_plain = false;  ///< ZNOD in place of XNOD.
  bool compress_gl = false;     ///< ZGL in place of XGL.
  NodeStrategy strategy = NodeStrategy::kFast;
  RejectTable reject = RejectTable::kSight;
  bool keep_nodes = false;
  bool empty_blockmap = false;
  bool protect_polyobjects = true;
  /// Writes each block's number into TEXTMAP, as a comment.
  bool index_comments = false;
  /// The only maps to build, in any letter case. Empty is all.
  std::vector<std::string> maps{};
};

struct MapCounts {
  std::string name;
  std::string map_format;                 ///< "Doom", "Hexen" or "UDMF".
  std::vector<std::string> node_formats;  ///< Such as "vanilla" and "GL v2". The counts below are the first one's.
  std::uint32_t things = 0;
  std::uint32_t lines = 0;
  std::uint32_t sides = 0;
  std::uint32_t sectors = 0;
  std::uint32_t segs = 0;
  std::uint32_t subsectors = 0;
  std::uint32_t nodes = 0;
  std::uint64_t blockmap_bytes = 0;
  std::uint64_t reject_bytes = 0;
  /// What the original engine cannot load, such as "40000 segs".
  std::vector<std::string> over_limits;
  /// From `wad_info`: why the stored nodes cannot be read or no longer match the map; or empty.
  std::string node_fault{};
};

struct NodesResult {
  std::vector<MapCounts> maps;
  double read_seconds = 0;
  double write_seconds = 0;
};

/// `output` may be `input`. Throws `Error`, and then leaves both as they were.
NodesResult nodes(const std::filesystem::path& input, const std::filesystem::path& output,
                  const NodesOptions& options = {}, const Context& context = {});

struct WadInfo {
  bool is_iwad = false;
  std::uint32_t lumps = 0;
  std::vector<MapCounts> maps;
};

[[nodiscard]] WadInfo wad_info(const std::filesystem::path& wad);

/// For each map, the first fault of each kind, as "map, lump: cause (and 3 more)". Flaws that engines survive go to the
/// context as warnings. Throws `Error` only if the directory cannot be read.
[[nodiscard]] std::vector<std::string> wad_faults(const std::filesystem::path& wad, const Context& context = {});

}  // namespace partita::doom
