#include <fmt/format.h>

#include <array>

#include "base/paths.h"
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
    if (is_file(other)) return other;
  }
  return replaced;
}

fs::path level_called(fs::path name, const fs::path& map) {
  if (name.empty()) name = map;
  if (!name.has_filename()) name /= map.filename();
  return extension_of(name) == ".bsp" ? name : name.replace_extension(".bsp");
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
    const auto clear = [](bool& value) { return [&value] { value = false; }; };
    arguments.required_path("map", map_, "The .map to read");
    arguments.path("level", "FILE", level_, "The .bsp to write; beside the map by default");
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
    textures.folders("--wad-folder", options_.wad_folders, "Look here first for WADs; may be repeated");
    textures.path("--game-folder", "DIR", game_folder_, "Then in the mod's folder");
    textures.path("--base-folder", "DIR", base_folder_, "Then in the game's folder");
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
    report.finished_call(result.read_seconds, result.write_seconds);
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

std::unique_ptr<Command> make_qbsp_command() { return std::make_unique<QbspCommand>(); }

}  // namespace partita::cli
