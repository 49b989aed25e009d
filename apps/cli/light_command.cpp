#include <fmt/format.h>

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
    {"onlyents", ClassicFlag::kSets, "--only-entities"},
    {"nolights", ClassicFlag::kSets, "--no-lights"},
    {"sunsamples", ClassicFlag::kValue, "--sun-samples"},
    {"surflight_subdivide", ClassicFlag::kValue, "--surface-spacing"},
    {"addmin", ClassicFlag::kKey},
    {"anglescale", ClassicFlag::kKey},
    {"anglesense", ClassicFlag::kKey},
    {"bounce", ClassicFlag::kKey},
    {"bouncecolorscale", ClassicFlag::kKey},
    {"bouncescale", ClassicFlag::kKey},
    {"bouncestyled", ClassicFlag::kKey},
    {"dirt", ClassicFlag::kKey},
    {"dirtangle", ClassicFlag::kKey},
    {"dirtdepth", ClassicFlag::kKey},
    {"dirtgain", ClassicFlag::kKey},
    {"dirtscale", ClassicFlag::kKey},
    {"dirty", ClassicFlag::kKey},
    {"dist", ClassicFlag::kKey},
    {"gamma", ClassicFlag::kKey},
    {"light", ClassicFlag::kKey},
    {"maxlight", ClassicFlag::kKey},
    {"minlight", ClassicFlag::kKey},
    {"minlight_color", ClassicFlag::kKey},
    {"minlight_dirt", ClassicFlag::kKey},
    {"phong", ClassicFlag::kKey},
    {"phong_angle", ClassicFlag::kKey},
    {"range", ClassicFlag::kKey},
    {"sunlight", ClassicFlag::kKey},
    {"sunlight2", ClassicFlag::kKey},
    {"sunlight2_color", ClassicFlag::kKey},
    {"sunlight3", ClassicFlag::kKey},
    {"sunlight3_color", ClassicFlag::kKey},
    {"sunlight_color", ClassicFlag::kKey},
    {"sunlight_mangle", ClassicFlag::kKey},
    {"sunlight_penumbra", ClassicFlag::kKey},
    {"surflight_radiosity", ClassicFlag::kKey},
    {"emissivequality", ClassicFlag::kUnusedValue},
    {"gate", ClassicFlag::kUnusedValue},
    {"visapprox", ClassicFlag::kUnusedValue},
    {"novisapprox", ClassicFlag::kAlways},
    {"basedir", ClassicFlag::kUnusedValue},
    {"gamedir", ClassicFlag::kUnusedValue},
});

class LightCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"light", "Add lightmaps to a Quake level or a tree, in place",
            "  partita light cistern.bsp\n"
            "  partita light house.pbsp --towards-sun 1,1,2 --luxel-size 0.05\n"
            "  partita light -extra4 -soft -bounce 2 -dirt maps/e1m1\n"
            "  partita light hills.bsp --draft --key \"_sunlight_mangle=30 -60 0\""};
  }

  [[nodiscard]] std::span<const ClassicFlag> classic_flags() const override { return kLightFlags; }

  void declare(Arguments& arguments) override {
    arguments.required_path("file", file_, "The .bsp or the .pbsp");
    arguments.flag("--draft", is_draft_, "Take a quick look, with rougher shadows");
    Arguments level = arguments.under("A .bsp", &level_option_);
    level.flag("--only-entities", only_entities_, "Only give each switchable light its style");
    light_.declare(level);
    Arguments tree = arguments.under("A .pbsp", &tree_option_);
    lightmaps_.declare(tree);
    const auto set_up = [this](const std::string& text) {
      if (text != "y" && text != "z") throw UsageError("use y or z");
      z_is_up_ = text == "z";
    };
    tree.option("--up", "y|z", set_up, "Where the sky is; y by default");
  }

  void run(const Context& context, Report& report) override {
    if (is_readable_mesh(file_))
      throw Error(file_, "", R"(light needs a tree: make one with "partita build", or use "partita compile --light")");
    file_ = compiled_file_called(file_);
    if (is_tree_file(file_)) return light_tree(context, report);
    if (!tree_option_.empty()) throw UsageError(tree_option_ + " is only for a .pbsp");
    quake::LightOptions options = light_.options();
    options.draft = is_draft_;
    options.only_entities = only_entities_;
    const quake::LightResult result = quake::light(file_, options, context);
    report.finished(Stage::kWork);
    report.move_work_to(Stage::kRead, result.read_seconds);
    report.move_work_to(Stage::kWrite, result.write_seconds);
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

  std::filesystem::path file_;
  LightmapArguments lightmaps_;
  std::string level_option_;
  std::string tree_option_;
  bool z_is_up_ = false;
  LightArguments light_;
  bool is_draft_ = false;
  bool only_entities_ = false;
};

}  // namespace

void LightArguments::declare(Arguments arguments) {
  const auto add_key = [this](const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw UsageError("use NAME=VALUE");
    options_.world_keys.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  };
  const auto set_soft = [this](const std::string& text) {
    is_soft_ = true;
    if (text != "auto" && text != "-1") blur_ = whole_number(parse_numbers(text, 1, 1)[0], 0, 64);
  };
  const auto set_spacing = [this](const std::string& text) {
    options_.surface_spacing = parse_numbers(text, 1, 1)[0];
    if (options_.surface_spacing < 1) throw UsageError("use 1 or more");
  };
  arguments.number("--oversample", options_.oversampling, 1, 8, "Rays each way for a luxel on a shadow's edge");
  arguments.option("--soft", "N|auto", set_soft, "Blur by this many of those rays each way");
  arguments.repeated_option("--key", "NAME=VALUE", add_key,
                            "Override a key of worldspawn, as in _bounce=2; may be repeated");
  arguments.flag("--lit", options_.always_lit, "Write a .lit even if all light is white");
  arguments.flag("--bspx-lit", options_.bspx_lit, "Store colours in the level instead");
  arguments.flag(
      "--no-lights", [this] { options_.use_light_entities = false; }, "Use only the sky and the minimum light");
  arguments.number("--sun-samples", options_.sun_samples, 1, 4096, "Suns for a penumbra or a sky dome; 100 by default");
  arguments.option("--surface-spacing", "UNITS", set_spacing,
                   "Between the lights on a _surface texture; 128 by default");
}

quake::LightOptions LightArguments::options() const {
  quake::LightOptions options = options_;
  if (is_soft_) options.blur = blur_.value_or(options.oversampling / 2);
  return options;
}

void tell_light(const std::filesystem::path& level, const quake::LightResult& result, Report& report) {
  report.count("lit_faces", result.lit_faces);
  report.count("luxels", result.luxels);
  report.count("lamps", result.lamps);
  report.count("suns", result.suns);
  report.count("light_bytes", result.bytes);
  report.say(fmt::format("lit {}: {} by {} and {}, in {}", to_utf8(level), counted(result.lit_faces, "face"),
                         counted(result.lamps, "lamp"), counted(result.suns, "sun"), counted(result.bytes, "byte")));
  if (result.bytes == 0) report.say("no light reaches any face, so engines will draw the level at full brightness");
  if (!result.wrote_lit) return;
  const std::string colors = to_utf8(std::filesystem::path(level).replace_extension(".lit"));
  report.set("lit_file", colors);
  report.say(fmt::format("wrote {}: its colours", colors));
}

std::unique_ptr<Command> make_light_command() { return std::make_unique<LightCommand>(); }

}  // namespace partita::cli
