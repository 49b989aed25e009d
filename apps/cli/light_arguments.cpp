// What `light` and `compile` share for the light of a Quake level.
#include <fmt/format.h>

#include "base/paths.h"
#include "quake_steps.h"

namespace partita::cli {

void LightArguments::declare(Arguments arguments) {
  const auto add_key = [this](const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw UsageError("use NAME=VALUE");
    std::string name = text.substr(0, equals);
    // It stands for colours and directions.
    if (name == "bspx") options_.bspx_lit = true;
    if (name == "bspx") name = "bspxlux";
    if (quake::world_key_called(name) == nullptr) throw UsageError("light reads no such key of worldspawn");
    options_.world_keys.emplace_back(name, text.substr(equals + 1));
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
                   "Between the lights on a _surface texture; 128 by default, and in effect at least 16");
  arguments.folders("--game-folder", options_.game_folders, "Look here first for the palette; may be repeated");
}

quake::LightOptions LightArguments::options(bool is_draft, const Context& context) const {
  quake::LightOptions options = options_;
  options.draft = is_draft;
  if (is_draft && options.oversampling > 1) context.warn("a draft is not oversampled");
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
  if (result.lacks_face_keys)
    report.say("the level kept no keys of groups or detail, so any _phong or _minlight that they had is lost");
  if (!result.wrote_lit) return;
  const std::string colors = to_utf8(std::filesystem::path(level).replace_extension(".lit"));
  report.set("lit_file", colors);
  report.say(fmt::format("wrote {}: its colours", colors));
}

}  // namespace partita::cli
