#include <fmt/format.h>

#include "base/paths.h"
#include "partita/error.h"
#include "quake_steps.h"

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
    return {"light", "Add lightmaps to a Quake level, in place",
            "  partita light cistern.bsp\n"
            "  partita light -extra4 -soft -bounce 2 -dirt maps/e1m1\n"
            "  partita light hills.bsp --draft --key \"_sunlight_mangle=30 -60 0\""};
  }

  [[nodiscard]] std::span<const ClassicFlag> classic_flags() const override { return kLightFlags; }

  void declare(Arguments& arguments) override {
    arguments.required_path("file", file_, "The .bsp");
    arguments.flag("--draft", is_draft_, "Take a quick look, with rougher shadows");
    arguments.flag("--only-entities", only_entities_, "Only give each switchable light its style");
    light_.declare(arguments);
  }

  void run(const Context& context, Report& report) override {
    file_ = compiled_file_called(file_);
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
  std::filesystem::path file_;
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
