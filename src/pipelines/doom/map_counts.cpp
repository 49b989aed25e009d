#include "pipelines/doom/map_counts.h"

#include <fmt/format.h>

#include "pipelines/doom/blockmap.h"
#include "pipelines/doom/wad_faults.h"

namespace partita::doom {

MapCounts counts_of(const Map& map, const MapLumps& lumps, const std::optional<NodeTree>& plain,
                    const std::optional<NodeTree>& gl) {
  const auto count = [](const auto& records) { return static_cast<std::uint32_t>(records.size()); };
  MapCounts counts{.name = map.name,
                   .map_format = std::array{"Doom", "Hexen", "UDMF"}[static_cast<std::size_t>(map.format)],
                   .node_formats = {},
                   .things = count(map.things),
                   .lines = count(map.lines),
                   .sides = count(map.sides),
                   .sectors = count(map.sectors),
                   .blockmap_bytes = lumps.bytes("BLOCKMAP").size(),
                   .reject_bytes = lumps.bytes("REJECT").size(),
                   .over_limits = {}};
  if (plain) counts.node_formats.push_back(format_name(plain->format, plain->is_compressed));
  if (gl) counts.node_formats.push_back(format_name(gl->format, gl->is_compressed));
  if (const std::optional<NodeTree>& tree = plain ? plain : gl) {
    counts.segs = count(tree->segs);
    counts.subsectors = count(tree->subsectors);
    counts.nodes = count(tree->nodes);
  }
  if (map.format == MapFormat::kUdmf) return counts;
  const auto limit = [&](std::size_t value, std::size_t most, const char* what) {
    if (value > most) counts.over_limits.push_back(fmt::format("{} {}", value, what));
  };
  limit(counts.lines, 0x7FFF, "lines");
  limit(counts.sides, 0x7FFF, "sidedefs");
  limit(lumps.bytes("VERTEXES").size() / 4, 0x7FFF, "vertices");
  limit(plain ? counts.segs : 0, 0x7FFF, "segs");
  limit(counts.blockmap_bytes, kMostVanillaBlockmapBytes, "bytes of blockmap");
  if (plain || gl) {
    if (counts.blockmap_bytes == 0) counts.over_limits.emplace_back("an empty blockmap");
    if (counts.reject_bytes == 0) counts.over_limits.emplace_back("an empty REJECT");
  }
  return counts;
}

std::string port_need(const MapCounts& counts) {
  return fmt::format("needs a source port, for {}", fmt::join(counts.over_limits, ", "));
}

WadInfo wad_info(const std::filesystem::path& wad) {
  const Wad file = read_wad(wad);
  WadInfo info{file.is_iwad, static_cast<std::uint32_t>(file.lumps.size()), {}};
  for (const MapLumps& lumps : find_maps(file)) {
    const Map map = read_map(lumps);
    const StoredTree plain = stored_tree(lumps, map, NodeKind::kPlain);
    const StoredTree gl = stored_tree(lumps, map, NodeKind::kGl);
    info.maps.push_back(counts_of(map, lumps, plain.tree, gl.tree));
    info.maps.back().node_fault = plain.fault.empty() ? gl.fault : plain.fault;
  }
  return info;
}

}  // namespace partita::doom
