#include <fmt/format.h>

#include <array>
#include <limits>

#include "base/paths.h"
#include "command.h"
#include "partita/error.h"
#include "partita/mesh_files.h"
#include "partita/quake_vis.h"
#include "quake_steps.h"
#include "tree_vis.h"

namespace partita::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto kVisFlags = std::to_array<ClassicFlag>({
    {"fast", ClassicFlag::kSets, "--fast"},
    {"tight", ClassicFlag::kSets, "--tight"},
    {"noambient", ClassicFlag::kSets, "--no-ambient"},
    {"noambientsky", ClassicFlag::kSets, "--no-ambient-sky"},
    {"noambientwater", ClassicFlag::kSets, "--no-ambient-water"},
    {"noambientslime", ClassicFlag::kSets, "--no-ambient-slime"},
    {"noambientlava", ClassicFlag::kSets, "--no-ambient-lava"},
    {"level", ClassicFlag::kValue, "--level"},
    {"nostate", ClassicFlag::kAlways},
    {"basedir", ClassicFlag::kUnusedValue},
    {"gamedir", ClassicFlag::kUnusedValue},
});

class VisCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"vis", "Add visibility to a Quake level or a tree, in place",
            "  partita vis cistern.bsp\n"
            "  partita vis -fast -noambientsky maps/e1m1\n"
            "  partita vis hills.bsp --max-cells 500\n"
            "  partita vis castle.pbsp --see-through ivy --cell-budget 2000\n"
            "  partita vis level.pbsp --door arch=4,0,0,4,3,0,4,3,2,4,0,2"};
  }

  [[nodiscard]] std::span<const ClassicFlag> classic_flags() const override { return kVisFlags; }

  void declare(Arguments& arguments) override {
    const auto clear = [](bool& value) { return [&value] { value = false; }; };
    arguments.required_path("file", file_, "The .bsp, or the .pbsp of any tree");
    arguments.flag("--fast", fast_, "Take less time, and keep more that cannot be seen");
    arguments.flag("--tight", tight_, "Take more time, and keep less that cannot be seen");
    arguments.number("--max-cells", options_.visibility.max_cells, 1, std::numeric_limits<std::int32_t>::max(),
                     "Merge neighbouring cells down to this many, as far as portals join them");

    Arguments level = arguments.under("Quake levels", &level_option_);
    quake::AmbientSounds& ambient = options_.ambient;
    const auto silence = [&ambient] { ambient = {false, false, false, false}; };
    level.flag("--rebuild-portals", clear(options_.use_portal_file), "Do not read the .prt; find portals in the tree");
    level.flag("--opaque-liquids", clear(options_.see_through_liquids), "With rebuilt portals, liquids block sight");
    level.flag("--no-ambient", silence, "Set no ambient sounds");
    level.flag("--no-ambient-sky", clear(ambient.sky), "None from sky");
    level.flag("--no-ambient-water", clear(ambient.water), "None from water");
    level.flag("--no-ambient-slime", clear(ambient.slime), "None from slime");
    level.flag("--no-ambient-lava", clear(ambient.lava), "None from lava");
    level.number("--level", classic_level_, 0, 4, "Accepted for old scripts; every level is the default mode");
    tree_.declare(arguments.under("Trees", &tree_option_), options_.visibility);
  }

  void run(const Context& context, Report& report) override {
    if (fast_ && tight_) throw UsageError("choose one of --fast and --tight");
    if (fast_) options_.visibility.mode = VisMode::kFast;
    if (tight_) options_.visibility.mode = VisMode::kTight;
    file_ = compiled_file_called(file_);
    if (extension_of(file_) == ".pbsp") {
      if (!level_option_.empty()) throw UsageError(level_option_ + " is only for a Quake level");
      return tree_.run(file_, options_.visibility, context, report);
    }
    if (is_readable_mesh(file_) || is_walls_file(file_)) {
      throw Error(file_, "", "vis needs a tree: make one with \"partita build\"");
    }
    if (!tree_option_.empty()) throw UsageError(tree_option_ + " is only for a .pbsp");
    run_on_level(context, report);
  }

 private:
  void run_on_level(const Context& context, Report& report) const {
    const quake::VisResult result = quake::vis(file_, options_, context);
    report.finished_call(result.read_seconds, result.write_seconds);
    report.set("level", to_utf8(file_));
    report.set("rebuilt_portals", !result.read_portal_file);
    report.count("leaves", result.leaves);
    report.count("cells", result.cells);
    report.count("clusters", result.clusters);
    report.count("portals", result.portals);
    report.set("average_visible", result.average_visible);
    report.count("bytes", result.bytes);
    report.say(fmt::format("{} {} between {}, in {}", result.read_portal_file ? "read" : "rebuilt",
                           counted(result.portals, "portal"), counted(result.cells, "cell"),
                           counted(result.clusters, "cluster")));
    report.say(fmt::format("wrote {}: a leaf sees {:.1f} of {} on average, in {}", to_utf8(file_),
                           result.average_visible, counted(result.leaves, "leaf", "leaves"),
                           counted(result.bytes, "byte")));
  }

  fs::path file_;
  quake::LevelVisOptions options_;
  TreeVis tree_;
  std::string level_option_;
  std::string tree_option_;
  std::uint32_t classic_level_ = 4;
  bool fast_ = false;
  bool tight_ = false;
};

}  // namespace

fs::path compiled_file_called(const fs::path& name) {
  const std::string extension = extension_of(name);
  if (extension == ".bsp" || extension == ".pbsp") return name;
  fs::path replaced = fs::path(name).replace_extension(".bsp");
  if (extension == ".map" || extension == ".prt") return replaced;
  for (const fs::path& other : {fs::path(name).concat(".bsp"), replaced, name, fs::path(name).concat(".pbsp")}) {
    if (is_file(other)) return other;
  }
  return replaced;
}

std::unique_ptr<Command> make_vis_command() { return std::make_unique<VisCommand>(); }

}  // namespace partita::cli
