#include "wad_report.h"

#include <fmt/format.h>

#include "partita/error.h"
#include "pipelines/doom/map_counts.h"

namespace partita::cli {

std::string summary_of(const doom::MapCounts& map) {
  std::string line =
      fmt::format("{} format, {}, {}; ", map.map_format, counted(map.lines, "line"), counted(map.sectors, "sector"));
  line += map.node_formats.empty() ? (map.node_fault.empty() ? "no nodes" : "unreadable nodes")
                                   : fmt::format("{} nodes, {} in {}", fmt::join(map.node_formats, " and "),
                                                 counted(map.segs, "seg"), counted(map.subsectors, "subsector"));
  if (!map.over_limits.empty()) line += "; " + doom::port_need(map);
  if (!map.node_fault.empty()) line += fmt::format("; stale or damaged ({}): run \"partita nodes\"", map.node_fault);
  return located_message({}, map.name, line);
}

std::string report_maps(const std::vector<doom::MapCounts>& maps, Report& report) {
  using Count = std::uint32_t doom::MapCounts::*;
  constexpr std::array<std::pair<const char*, Count>, 7> kCounts = {{{"things", &doom::MapCounts::things},
                                                                     {"lines", &doom::MapCounts::lines},
                                                                     {"sidedefs", &doom::MapCounts::sides},
                                                                     {"sectors", &doom::MapCounts::sectors},
                                                                     {"segs", &doom::MapCounts::segs},
                                                                     {"subsectors", &doom::MapCounts::subsectors},
                                                                     {"nodes", &doom::MapCounts::nodes}}};
  const auto total = [&](Count count) {
    std::uint64_t sum = 0;
    for (const doom::MapCounts& map : maps) sum += map.*count;
    return sum;
  };
  report.count("maps", maps.size());
  for (const auto& [key, count] : kCounts) report.count(key, total(count));

  std::vector<Report::Fields> items;
  for (const doom::MapCounts& map : maps) {
    Report::Fields fields = {{"name", map.name}, {"format", map.map_format}, {"node_formats", map.node_formats}};
    for (const auto& [key, count] : kCounts) fields.emplace_back(key, std::uint64_t{map.*count});
    fields.emplace_back("blockmap_bytes", map.blockmap_bytes);
    fields.emplace_back("reject_bytes", map.reject_bytes);
    fields.emplace_back("over_limits", map.over_limits);
    if (!map.node_fault.empty()) fields.emplace_back("node_fault", map.node_fault);
    items.push_back(std::move(fields));
  }
  report.set_list("each_map", std::move(items));
  return fmt::format("{}, {} in {}", counted(maps.size(), "map"), counted(total(&doom::MapCounts::segs), "seg"),
                     counted(total(&doom::MapCounts::subsectors), "subsector"));
}

}  // namespace partita::cli
