// What `qbsp` and `compile` say of a level and its leaks.
#include <fmt/format.h>

#include <cmath>

#include "base/paths.h"
#include "partita/error.h"
#include "quake_steps.h"

namespace partita::cli {
namespace {

namespace fs = std::filesystem;

/// As an editor's "go to position" takes it.
std::string position_text(Vec3 point) {
  const auto tenths = [](double value) { return std::round(value * 10) / 10 + 0.0; };
  return fmt::format("({} {} {})", tenths(point.x), tenths(point.y), tenths(point.z));
}

std::string leak_text(const fs::path& map, const quake::Leak& leak) {
  std::string text = fmt::format("LEAK from the {} at {} to the outside.",
                                 leak.classname.empty() ? "entity" : leak.classname, position_text(leak.entity_origin));
  if (leak.width > 0) {
    const double width = std::round(leak.width * 100) / 100;
    text += fmt::format(" The narrowest opening is {} {} wide, at {}", width, width == 1 ? "unit" : "units",
                        position_text(leak.opening));
  } else if (leak.is_stray) {
    text += " It stands outside the walls";
  } else {
    text += " The way out is wide open: a wall may be missing";
  }
  const auto brushes_at = [](const std::vector<std::uint32_t>& lines) {
    return fmt::format("{} {}", lines.size() == 1 ? "brush at line" : "brushes at lines", fmt::join(lines, ", "));
  };
  if (!leak.brush_lines.empty()) text += "; see the " + brushes_at(leak.brush_lines);
  if (!leak.unsealing_lines.empty()) {
    text += ". It goes through the " + brushes_at(leak.unsealing_lines) +
            ": detail, clip, liquids and brush models do not seal";
  }
  return located_message(map, fmt::format("line {}", leak.entity_line), text + '.');
}

Report::Fields leak_fields(const quake::Leak& leak) {
  const auto numbers = [](Vec3 point) { return std::vector<double>{point.x, point.y, point.z}; };
  Report::Fields fields{
      {"classname", leak.classname},
      {"entity_line", std::uint64_t{leak.entity_line}},
      {"entity_origin", numbers(leak.entity_origin)},
      {"stray", leak.is_stray},
      {"unsealing_lines", std::vector<std::uint64_t>(leak.unsealing_lines.begin(), leak.unsealing_lines.end())},
      {"brush_lines", std::vector<std::uint64_t>(leak.brush_lines.begin(), leak.brush_lines.end())}};
  if (leak.width > 0) fields.insert(fields.end(), {{"opening", numbers(leak.opening)}, {"width", leak.width}});
  return fields;
}

std::string beside_level(const fs::path& level, const char* extension) {
  return to_utf8(fs::path(level).replace_extension(extension));
}

void tell_level(const fs::path& level, const quake::QbspResult& result, Report& report) {
  report.count("brushes", result.brushes);
  report.count("sealed_cracks", result.sealed_cracks);
  if (result.sealed_cracks > 0) report.say("sealed " + counted(result.sealed_cracks, "hairline crack"));
  if (!result.wrote_level) return;

  const std::string format = result.is_bsp2 ? "BSP2" : "BSP29";
  report.set("level", to_utf8(level));
  report.set("format", format);
  report.count("models", result.models);
  report.count("faces", result.faces);
  report.count("nodes", result.nodes);
  report.count("leaves", result.leaves);
  report.count("clipnodes", result.clipnodes);
  report.say(fmt::format("wrote {}: {}, {} as {}, {}, {}, {}", to_utf8(level), format,
                         counted(result.brushes, "brush", "brushes"), counted(result.faces, "face"),
                         counted(result.leaves, "leaf", "leaves"), counted(result.clipnodes, "clipnode"),
                         counted(result.models, "model")));
  if (!result.wrote_portals) return;

  report.set("portal_file", beside_level(level, ".prt"));
  report.count("clusters", result.clusters);
  report.count("portals", result.portals);
  report.say(fmt::format("wrote {}: {}, {}", beside_level(level, ".prt"), counted(result.clusters, "cluster"),
                         counted(result.portals, "portal")));
}

void tell_leaks(const fs::path& map, const fs::path& level, const quake::QbspResult& result, Report& report) {
  std::vector<Report::Fields> leaks;
  for (const quake::Leak& leak : result.leaks) {
    report.answer(leak_text(map, leak));
    leaks.push_back(leak_fields(leak));
  }
  report.set_list("leaks", std::move(leaks));
  if (result.leaks.empty()) return;

  report.set("trail_file", beside_level(level, ".pts"));
  report.answer(fmt::format(
      "Load {} in the editor to follow {}. {}", beside_level(level, ".pts"),
      result.leaks.size() == 1 ? "the leak" : "the first leak",
      result.wrote_level ? "The level plays, but gets no visibility until it is sealed." : "No level was written."));
  if (!result.wrote_level) report.fail();
}

}  // namespace

void tell_qbsp(const fs::path& map, const fs::path& level, const quake::QbspResult& result, Report& report) {
  tell_level(level, result, report);
  tell_leaks(map, level, result, report);
}

}  // namespace partita::cli
