// A map as its author drew it, from the Doom, Hexen or UDMF format.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/doom/wad.h"

namespace partita::doom {

inline constexpr std::uint32_t kNoIndex = ~0U;

/// In map units: a multiple of 1/65536 from -32768 to below 32768, which is what engines hold.
struct Point {
  double x = 0;
  double y = 0;
  bool operator==(const Point&) const = default;
};

struct Linedef {
  static constexpr std::uint16_t kBlocking = 1;
  static constexpr std::uint16_t kTwoSided = 4;
  static constexpr std::uint16_t kUpperUnpegged = 8;
  static constexpr std::uint16_t kLowerUnpegged = 16;

  std::array<std::uint32_t, 2> vertices{};
  /// Front (to the right, going from the first vertex) and back. Either may be `kNoIndex`, whatever the flags say.
  std::array<std::uint32_t, 2> sides{kNoIndex, kNoIndex};
  std::uint16_t flags = 0;  ///< From UDMF, only the four above.
  std::int32_t special = 0;
  std::int32_t tag = 0;  ///< Doom's tag, or the first argument.
};

/// Names of textures are as written, in any letter case; "-" is none.
struct Sidedef {
  std::int32_t x_offset = 0;
  std::int32_t y_offset = 0;
  std::string_view upper = "-";
  std::string_view lower = "-";
  std::string_view middle = "-";
  std::uint32_t sector = 0;  ///< In range if any line uses this side.
};

struct Sector {
  std::int32_t floor = 0;
  std::int32_t ceiling = 0;
  std::string_view floor_flat{};
  std::string_view ceiling_flat{};
  std::int32_t light = 160;
  std::int32_t special = 0;
  std::int32_t tag = 0;
};

struct Thing {
  Point at;
  std::int32_t angle = 0;  ///< In degrees; a polyobject's number for its anchor and spot.
  std::int32_t type = 0;
  std::uint16_t flags = 0;  ///< 0 from UDMF.
};

enum class MapFormat : std::uint8_t { kDoom, kHexen, kUdmf };

/// Its names point into the lumps that it was read from. A line's vertices, sides and sectors are in range.
struct Map {
  std::string name;
  MapFormat format = MapFormat::kDoom;
  std::string_view udmf_namespace{};
  std::vector<Point> vertices{};  ///< All that are stored, so perhaps with those of an old tree at the end.
  std::vector<Linedef> lines{};
  std::vector<Sidedef> sides{};
  std::vector<Sector> sectors{};
  std::vector<Thing> things{};
  std::vector<std::string_view> ragged_lumps{};  ///< Those that end with part of a record.

  [[nodiscard]] std::size_t reject_size() const { return (sectors.size() * sectors.size() + 7) / 8; }

  /// `kNoIndex` if the line has no such side.
  [[nodiscard]] std::uint32_t sector_of(const Linedef& line, unsigned side) const {
    return line.sides[side] == kNoIndex ? kNoIndex : sides[line.sides[side]].sector;
  }
};

/// The original engine finds these by their places after the marker. Only Hexen's format has the last.
inline constexpr std::array<std::string_view, 11> kBinaryMapLumps = {"THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES",
                                                                     "SEGS",   "SSECTORS", "NODES",    "SECTORS",
                                                                     "REJECT", "BLOCKMAP", "BEHAVIOR"};

/// The lumps of one map, from its marker to its last GL lump or ENDMAP, with any strangers among them. It points into
/// the WAD.
struct MapLumps {
  const Wad* wad = nullptr;
  std::span<const Lump> lumps;
  MapFormat format = MapFormat::kDoom;

  [[nodiscard]] const std::string& name() const { return lumps[0].name; }
  [[nodiscard]] const Lump* find(std::string_view lump) const;
  /// Empty if the lump is absent.
  [[nodiscard]] std::string_view bytes(std::string_view lump) const;
  [[noreturn]] void fail(std::string_view place, std::string cause) const;
};

/// One of the GL_ lumps that may follow the map of that name.
[[nodiscard]] bool is_gl_lump(std::string_view name, std::string_view map);

/// In the order of the file. Throws `Error`.
[[nodiscard]] std::vector<MapLumps> find_maps(const Wad& wad);

/// Those of `maps` that have one of `names`, or all if there are no names. Throws `Error` if there is none, or a name
/// is not found.
[[nodiscard]] std::vector<MapLumps> maps_named(const Wad& wad, std::vector<MapLumps> maps,
                                               std::span<const std::string> names);

/// Messages about what engines would pass over: lines that belong to none of `maps`, and maps that share a name.
[[nodiscard]] std::vector<std::string> hidden_map_warnings(const Wad& wad, std::span<const MapLumps> maps);

/// Throws an `Error` that names the map and the lump.
[[nodiscard]] Map read_map(const MapLumps& lumps);

/// The marker and the five lumps that an editor saves, in the Doom format. Throws `Error` if the map does not fit it.
[[nodiscard]] std::vector<Lump> doom_format_lumps(const Map& map);

}  // namespace partita::doom
