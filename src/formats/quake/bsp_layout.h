// Where everything lies in a BSP29, BSP2 or 2PSB file, said once for the reader and the writer.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "formats/quake/bsp.h"

namespace partita::quake {

inline constexpr std::string_view kBsp29Magic{"\x1d\0\0\0", 4};
inline constexpr std::string_view kBsp2Magic = "BSP2";
/// An early BSP2 with the bounds of BSP29. It is read as BSP2.
inline constexpr std::string_view k2psbMagic = "2PSB";
/// The magic, then an offset and a size for each lump.
inline constexpr std::size_t kBspHeaderSize = 4 + 15 * 8;

/// After the last lump: the magic, a count, and for each extension a name, an offset and a size.
inline constexpr std::string_view kBspxMagic = "BSPX";
inline constexpr std::size_t kBspxNameSize = 24;
inline constexpr std::size_t kBspxEntrySize = kBspxNameSize + 8;

inline constexpr std::uint32_t kMissingTexture = 0xffffffff;

constexpr std::size_t aligned_offset(std::size_t offset) { return (offset + 3) / 4 * 4; }

/// Calls `visit(name, lump)` in the order of the header.
template <class Level, class Visit>
void for_each_lump(Level& bsp, Visit&& visit) {
  visit("entities", bsp.entities);
  visit("planes", bsp.planes);
  visit("textures", bsp.textures);
  visit("vertices", bsp.vertices);
  visit("visibility", bsp.visibility);
  visit("nodes", bsp.nodes);
  visit("texinfos", bsp.texinfos);
  visit("faces", bsp.faces);
  visit("lighting", bsp.lighting);
  visit("clipnodes", bsp.clipnodes);
  visit("leaves", bsp.leaves);
  visit("marksurfaces", bsp.marksurfaces);
  visit("edges", bsp.edges);
  visit("surfedges", bsp.surfedges);
  visit("models", bsp.models);
}

/// Shows `io` the fields of a record, in file order:
///
///   call       BSP29                           BSP2
///   plain      as in memory                    as in memory
///   index      16 bits, unsigned               as in memory
///   child      16 bits, nodes and then leaves  as in memory
///   bounds     six of 16 bits, signed          as in memory
template <class Io, class Record>
void lay_out(Io& io, Record& record) {
  using Type = std::remove_const_t<Record>;
  if constexpr (std::same_as<Type, BspPlane>) {
    io.plain(record.normal, record.distance, record.type);
  } else if constexpr (std::same_as<Type, BspNode>) {
    io.plain(record.plane);
    for (auto& child : record.children) io.child(child);
    io.bounds(record.bounds);
    io.index(record.faces.first, record.faces.count);
  } else if constexpr (std::same_as<Type, BspTexinfo>) {
    for (auto& axis : record.axes) io.plain(axis.direction, axis.offset);
    io.plain(record.texture, record.flags);
  } else if constexpr (std::same_as<Type, BspFace>) {
    io.index(record.plane, record.side);
    io.plain(record.surfedges.first);
    io.index(record.surfedges.count, record.texinfo);
    io.plain(record.styles, record.light_offset);
  } else if constexpr (std::same_as<Type, BspClipnode>) {
    io.plain(record.plane);
    for (auto& child : record.children) io.child(child);
  } else if constexpr (std::same_as<Type, BspLeaf>) {
    io.plain(record.contents, record.visibility_offset);
    io.bounds(record.bounds);
    io.index(record.marksurfaces.first, record.marksurfaces.count);
    io.plain(record.ambient);
  } else if constexpr (std::same_as<Type, BspEdge>) {
    io.index(record.vertices[0], record.vertices[1]);
  } else if constexpr (std::same_as<Type, BspModel>) {
    io.plain(record.bounds, record.origin, record.roots, record.leaf_count, record.faces);
  } else if constexpr (std::same_as<Type, std::uint32_t>) {  // A marksurface.
    io.index(record);
  } else {  // A vertex, a surfedge or a byte.
    io.plain(record);
  }
}

/// Adds up the bytes of the fields that it is shown.
struct FieldSizes {
  bool is_wide;
  bool has_wide_bounds;
  std::size_t total = 0;

  void plain(const auto&... fields) { total += (sizeof fields + ...); }
  void index(const auto&... fields) { total += sizeof...(fields) * (is_wide ? 4 : 2); }
  void child(std::int32_t field) { index(field); }
  void bounds(const BspBounds& field) { total += has_wide_bounds ? sizeof field : sizeof field / 2; }
};

template <class Record>
std::size_t record_size(bool is_wide, bool has_wide_bounds) {
  FieldSizes sizes{is_wide, has_wide_bounds};
  const Record record{};
  lay_out(sizes, record);
  return sizes.total;
}

}  // namespace partita::quake
