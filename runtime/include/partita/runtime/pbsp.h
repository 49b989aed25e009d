// The .pbsp container (docs/pbsp.md): validated once, then used in place.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "partita/runtime/tree_view.h"

namespace partita {

inline constexpr std::array<char, 4> kPbspMagic = {'P', 'B', 'S', 'P'};
inline constexpr std::uint32_t kPbspVersion = 1;
inline constexpr std::size_t kPbspAlignment = 16;

struct PbspHeader {
  std::array<char, 4> magic = kPbspMagic;
  std::uint32_t version = kPbspVersion;
  std::uint64_t file_size = 0;
  std::uint64_t section_count = 0;
  std::uint64_t table_checksum = 0;
};

struct PbspSection {
  std::array<char, 8> name{};  ///< Padded with zeros.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
};

inline constexpr std::string_view kInfoSection = "info";

/// Calls `use(section name, array)` for each array of a tree, in file order.
template <class Tree, class Use>
void for_each_array(Tree& tree, Use&& use) {
  use("nodes", tree.nodes);
  use("planes", tree.planes);
  use("leaves", tree.leaves);
  use("frags", tree.fragments);
  use("vertices", tree.vertices);
  use("normals", tree.normals);
  use("texcoord", tree.texcoords);
  use("colors", tree.colors);
  use("nodebox", tree.node_boxes);
  use("leafbox", tree.leaf_boxes);
  use("nodeball", tree.node_spheres);
  use("leafball", tree.leaf_spheres);
  use("faces", tree.faces);
  use("material", tree.materials);
  use("objects", tree.objects);
  use("texts", tree.texts);
  use("passable", tree.passable);
  use("idxinfo", tree.index.info);
  use("voxels", tree.index.voxels);
  use("forks", tree.index.forks);
  use("sides", tree.index.sides);
  use("screens", tree.index.screens);
  use("voxscrn", tree.index.voxel_screens);
  use("starts", tree.index.starts);
  use("groups", tree.index.boxes);
  use("collide", tree.collision);
  use("visinfo", tree.visibility.info);
  use("columns", tree.visibility.columns);
  use("visleaf", tree.visibility.leaves);
  use("rowstart", tree.visibility.row_starts);
  use("rows", tree.visibility.rows);
  use("areanode", tree.visibility.area_nodes);
  use("leafarea", tree.visibility.leaf_areas);
  use("doors", tree.visibility.doors);
  use("doortext", tree.visibility.door_texts);
  use("doorways", tree.visibility.doorways);
  use("doorvert", tree.visibility.doorway_corners);
  use("cellnode", tree.visibility.cell_nodes);
  use("cellcuts", tree.visibility.cell_planes);
  use("cellinfo", tree.visibility.cell_contents);
  use("cellruns", tree.visibility.cell_runs);
  use("clusters", tree.visibility.clusters);
  use("clustext", tree.visibility.cluster_texts);
  use("cluscell", tree.visibility.cluster_cells);
  use("faceclus", tree.visibility.face_clusters);
  use("lights", tree.lights);
  use("atlas", tree.lightmaps.info);
  use("luxels", tree.lightmaps.luxels);
  use("charts", tree.lightmaps.charts);
  use("facechar", tree.lightmaps.face_charts);
}

/// What is wrong with a file or a tree. Converts to true when something is.
struct [[nodiscard]] PbspFault {
  const char* cause = nullptr;              ///< A static phrase.
  const char* section = "";                 ///< Empty for the header and the section table.
  std::optional<std::uint64_t> position{};  ///< The record in the section; or else the byte in the file.

  explicit operator bool() const { return cause != nullptr; }
};

/// Checks every checksum, index and length, then points `tree` into `bytes`, which must outlive it and start at a
/// multiple of 8. Safe on untrusted bytes and never allocates. After a fault, `tree` is an empty tree.
/// A collision tree is opened by a second call, on `tree.collision`.
PbspFault open_pbsp(std::span<const std::byte> bytes, TreeView& tree) noexcept;

/// The part of `open_pbsp` that proves a tree safe to query, for arrays that did not come from a file.
PbspFault check_structure(const TreeView& tree) noexcept;

/// The section table of the file that `tree` was opened from; empty if there was none.
[[nodiscard]] std::span<const PbspSection> sections_of(const TreeView& tree) noexcept;

/// XXH64 with seed 0.
[[nodiscard]] std::uint64_t pbsp_checksum(std::span<const std::byte> bytes) noexcept;

}  // namespace partita
