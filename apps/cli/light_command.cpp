#include "base/paths.h"
#include "partita/error.h"
#include "partita/mesh_files.h"
#include "partita/tree_files.h"
#include "quake_steps.h"
#include "tree_light.h"

namespace partita::cli {
namespace {

constexpr auto kLightFlags = std::to_array<ClassicFlag>({
    {"extra", ClassicFlag::kFixed, "--oversample=2"},
    {"extra4", ClassicFlag::kFixed, "--oversample=4"},
    {"soft", ClassicFlag::kOptionalNumbers, "--soft="},
    {"lit", ClassicFlag::kSets, "--lit"},
    {"bspxlit", ClassicFlag::kSets, "--bspx-lit"},
    {"bspx", ClassicFlag::kFixed, "--key=bspx=1"},
    {"onlyents", ClassicFlag::kSets, "--only-entities"},
    {"nolights", ClassicFlag::kSets, "--no-lights"},
    {"sunsamples", ClassicFlag::kValue, "--sun-samples"},
    {"surflight_subdivide", ClassicFlag::kValue, "--surface-spacing"},
    {"emissivequality", ClassicFlag::kUnusedValue},
    {"gate", ClassicFlag::kUnusedValue},
    {"visapprox", ClassicFlag::kUnusedValue},
    {"novisapprox", ClassicFlag::kAlways},
    {"basedir", ClassicFlag::kValue, "--game-folder"},
    {"gamedir", ClassicFlag::kValue, "--game-folder"},
    {"path", ClassicFlag::kValue, "--game-folder"},
    {"log", ClassicFlag::kIdle},
    {"lowpriority", ClassicFlag::kIdle},
    {"litonly", ClassicFlag::kRefused},
    {"nolighting", ClassicFlag::kRefused},
    {"novanilla", ClassicFlag::kRefused},
});

std::vector<ClassicFlag> all_light_flags() {
  std::vector<ClassicFlag> flags(kLightFlags.begin(), kLightFlags.end());
  for (const quake::WorldKey& key : quake::world_keys())
    flags.push_back(
        {key.name, key.kind == quake::WorldKey::kNumbers ? ClassicFlag::kKeyWithNumbers : ClassicFlag::kKey});
  return flags;
}

class LightCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"light", "Add lightmaps to a Quake level or a tree, in place",
            "  partita light cistern.bsp\n"
            "  partita light house.pbsp --towards-sun 1,1,2 --luxel-size 0.05\n"
            "  partita light -extra4 -soft -bounce 2 -dirt maps/e1m1\n"
            R"(  partita light hills.bsp --draft --key "_sunlight_mangle=30 -60 0")"};
  }

  [[nodiscard]] std::span<const ClassicFlag> classic_flags() const override { return flags_; }

  void declare(Arguments& arguments) override {
    arguments.required_path("file", file_, "The .bsp or the .pbsp");
    arguments.flag("--draft", is_draft_, "Take a quick look, with rougher shadows");
    Arguments level = arguments.under("A .bsp", &level_option_);
    level.flag("--only-entities", only_entities_, "Only give each switchable light its style");
    light_.declare(level);
    level.path("--palette", "FILE", palette_, "palette.lmp, or the .pak that holds it (sought above the level)");
    Arguments tree = arguments.under("A .pbsp", &tree_option_);
    lightmaps_.declare(tree);
    tree.option(
        "--up", "y|z", [this](const std::string& text) { z_is_up_ = is_z_up(text); }, "Where the sky is; y by default");
  }

  void run(const Context& context, Report& report) override {
    if (is_readable_mesh(file_))
      throw Error(file_, "", R"(light needs a tree: make one with "partita build", or use "partita compile --light")");
    file_ = compiled_file_called(file_);
    if (is_tree_file(file_)) return light_tree(context, report);
    if (!tree_option_.empty()) throw UsageError(tree_option_ + " is only for a .pbsp");
    quake::LightOptions options = light_.options(is_draft_, context);
    options.palette = palette_;
    options.only_entities = only_entities_;
    const quake::LightResult result = quake::light(file_, options, context);
    report.finished_call(result.read_seconds, result.write_seconds);
    report.set("level", to_utf8(file_));
    if (only_entities_) return report.say("numbered the switchable lights of " + to_utf8(file_));
    tell_light(file_, result, report);
  }

 private:
  void light_tree(const Context& context, Report& report) const {
    if (!level_option_.empty()) throw UsageError(level_option_ + " is only for a Quake level");
    LightmapOptions options = lightmaps_.options(is_draft_);
    options.z_is_up = z_is_up_;
    options.image_folder = file_.parent_path();
    Tree tree = read_tree(file_);
    report.finished(Stage::kRead);
    if (tree.info.dimensions != 3 || tree.fragments.empty())
      throw Error(file_, "", "only a 3D tree with faces can be lit");
    tree = with_lightmaps(tree, options, context);
    report.finished(Stage::kWork);
    write_tree(file_, tree);
    report.finished(Stage::kWrite);
    report.set("tree_file", to_utf8(file_));
    report.count("lights", tree.lights.size());
    report.count("charts", tree.lightmaps.charts.size());
    for (const LightmapInfo& atlas : tree.lightmaps.info) tell_atlas(file_, atlas, report);
  }

  std::vector<ClassicFlag> flags_ = all_light_flags();
  std::filesystem::path file_;
  std::filesystem::path palette_;
  LightmapArguments lightmaps_;
  std::string level_option_;
  std::string tree_option_;
  bool z_is_up_ = false;
  LightArguments light_;
  bool is_draft_ = false;
  bool only_entities_ = false;
};

}  // namespace

std::unique_ptr<Command> make_light_command() { return std::make_unique<LightCommand>(); }

}  // namespace partita::cli
