#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/paths.h"
#include "partita/error.h"
#include "quake_steps.h"

namespace partita::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto kQbspFlags = std::to_array<ClassicFlag>({
    {"bsp2", ClassicFlag::kSets, "--bsp2"},
    {"allowupgrade", ClassicFlag::kClears, "--no-upgrade"},
    {"noallowupgrade", ClassicFlag::kSets, "--no-upgrade"},
    {"leaktest", ClassicFlag::kSets, "--stop-at-leak"},
    {"litwater", ClassicFlag::kClears, "--unlit-liquids"},
    {"splitturb", ClassicFlag::kClears, "--unlit-liquids"},
    {"nolitwater", ClassicFlag::kSets, "--unlit-liquids"},
    {"nosplitturb", ClassicFlag::kSets, "--unlit-liquids"},
    {"transwater", ClassicFlag::kClears, "--opaque-liquids"},
    {"notranswater", ClassicFlag::kSets, "--opaque-liquids"},
    {"bspx", ClassicFlag::kSets, "--brush-list"},
    {"wrbrushes", ClassicFlag::kSets, "--brush-list"},
    {"onlyents", ClassicFlag::kSets, "--entities-only"},
    {"noclip", ClassicFlag::kSets, "--no-hulls"},
    {"nofill", ClassicFlag::kSets, "--no-fill"},
    {"notex", ClassicFlag::kSets, "--no-textures"},
    {"omitdetail", ClassicFlag::kSets, "--omit-detail"},
    {"subdivide", ClassicFlag::kValue, "--subdivide"},
    {"nosubdivide", ClassicFlag::kFixed, "--subdivide=0"},
    {"wadpath", ClassicFlag::kValue, "--wad-folder"},
    {"basedir", ClassicFlag::kValue, "--base-folder"},
    {"gamedir", ClassicFlag::kValue, "--game-folder"},
    {"oldaxis", ClassicFlag::kAlways},
});

// Scripts hand every tool the same name, with any extension or none.
fs::path map_called(const fs::path& name) {
  if (extension_of(name) == ".map") return name;
  fs::path replaced = fs::path(name).replace_extension(".map");
  std::error_code error;
  if (fs::exists(replaced, error) || extension_of(name) == ".bsp") return replaced;
  for (const fs::path& other : {fs::path(name).concat(".map"), name}) {
    if (fs::is_regular_file(other, error)) return other;
  }
  return replaced;
}

fs::path level_called(fs::path name, const fs::path& map) {
  if (name.empty()) name = map;
  if (!name.has_filename()) name /= map.filename();
  return extension_of(name) == ".bsp" ? name : name.replace_extension(".bsp");
}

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

class QbspCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"qbsp", "Compile a Quake map to a level",
            "  partita qbsp cistern.map\n"
            "  partita qbsp -leaktest -wadpath ~/quake/wads src/e1m1.map maps/e1m1.bsp"};
  }

  [[nodiscard]] std::span<const ClassicFlag> classic_flags() const override { return kQbspFlags; }

  void declare(Arguments& arguments) override {
    const auto path_into = [](fs::path& path) { return [&path](const std::string& text) { path = from_utf8(text); }; };
    const auto clear = [](bool& value) { return [&value] { value = false; }; };
    arguments.required_path("map", map_, "The .map to read");
    arguments.option("level", "FILE", path_into(level_), "The .bsp to write; beside the map by default");
    arguments.flag("--bsp2", options_.bsp2, "Write BSP2, even if the level fits BSP29");
    arguments.flag("--no-upgrade", clear(options_.allow_bsp2), "Fail, rather than write BSP2, if it does not fit");
    arguments.flag("--stop-at-leak", options_.stop_at_leak, "At a leak, write no level and exit with 1");
    arguments.flag("--entities-only", entities_only_, "Replace only the entities of a compiled level");
    arguments.flag("--unlit-liquids", clear(options_.lit_liquids), "Give liquids no lightmaps");
    arguments.flag("--opaque-liquids", clear(options_.see_through_liquids), "Let liquids block visibility");
    arguments.flag("--no-hulls", clear(options_.collision_hulls), "Build no collision hulls");
    arguments.flag("--no-fill", clear(options_.fill), "Keep the outside; seek no leak and write no portals");
    arguments.flag("--omit-detail", options_.omit_detail, "Leave out detail brushes");
    arguments.flag("--brush-list", options_.brush_list, "Store the brushes, for engines that collide with them");
    arguments.number("--subdivide", options_.subdivide, 0, 1 << 16,
                     "The most texels that a lit face spans; 240 by default, 0 for no limit");

    Arguments textures = arguments.under("Textures");
    const auto add_folder = [this](const std::string& text) { options_.wad_folders.push_back(from_utf8(text)); };
    textures.repeated_option("--wad-folder", "DIR", add_folder, "Look here first for WADs; may be repeated");
    textures.option("--game-folder", "DIR", path_into(game_folder_), "Then in the mod's folder");
    textures.option("--base-folder", "DIR", path_into(base_folder_), "Then in the game's folder");
    textures.flag("--no-textures", clear(options_.embed_textures), "Store only each texture's name and size");
  }

  void run(const Context& context, Report& report) override {
    map_ = map_called(map_);
    level_ = level_called(level_, map_);
    if (entities_only_) {
      quake::update_entities(map_, level_, context);
      report.finished(Stage::kWork);
      report.set("level", to_utf8(level_));
      report.say(fmt::format("replaced the entities of {}", to_utf8(level_)));
      return;
    }
    add_game_folders();
    const quake::QbspResult result = quake::qbsp(map_, level_, options_, context);
    report.finished(Stage::kWork);
    report.move_work_to(Stage::kRead, result.read_seconds);
    report.move_work_to(Stage::kWrite, result.write_seconds);
    tell_qbsp(map_, level_, result, report);
  }

 private:
  void add_game_folders() {
    std::vector<fs::path>& folders = options_.wad_folders;
    if (!game_folder_.empty()) {
      folders.push_back(base_folder_ / game_folder_);
      // The base folder may be id1, with the mod beside it.
      if (!base_folder_.empty()) folders.push_back(base_folder_ / ".." / game_folder_);
    }
    if (!base_folder_.empty()) folders.push_back(base_folder_);
  }

  fs::path map_;
  fs::path level_;
  fs::path base_folder_;
  fs::path game_folder_;
  quake::QbspOptions options_;
  bool entities_only_ = false;
};

}  // namespace

void tell_qbsp(const fs::path& map, const fs::path& level, const quake::QbspResult& result, Report& report) {
  tell_level(level, result, report);
  tell_leaks(map, level, result, report);
}

std::unique_ptr<Command> make_qbsp_command() { return std::make_unique<QbspCommand>(); }

}  // namespace partita::cli
