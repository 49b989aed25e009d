#include "pipelines/quake_light/level_light.h"

#include <fmt/format.h>

#include <map>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/stopwatch.h"
#include "formats/quake/level_parts.h"
#include "formats/quake/palette.h"
#include "light/lightmaps.h"
#include "partita/error.h"
#include "pipelines/quake/beside.h"
#include "pipelines/quake/entities.h"
#include "pipelines/quake_light/lamp_sight.h"
#include "pipelines/quake_light/lighting_lump.h"

namespace partita::quake {
namespace {

/// They would not fit new lightmaps.
constexpr std::array kLumpsOfOldLight = {"RGBLIGHTING",      "LIGHTINGDIR",  "LIGHTING_E5BGR9",
                                         "LIGHTGRID_OCTREE", "DECOUPLED_LM", "LMOFFSET",
                                         "LMSHIFT",          "LMSTYLE",      "LMSTYLE16"};

/// Lights and shadows of one name are switched together.
void number_switches(std::span<Entity> entities, const LightKeys& world, Complaints& complaints) {
  auto next = static_cast<int>(std::clamp(world.number({"compilerstyle_start"}, 32), 1.0, 254.0));
  const auto end = static_cast<int>(std::clamp(world.number({"compilerstyle_max"}, 64), 1.0, 255.0));
  std::map<std::string, int, std::less<>> styles;
  const auto give_style = [&](Entity& entity, std::string_view key) {
    const std::string name(entity.value_of("targetname"));
    if (name.empty() || !styles.contains(name)) styles[name] = next < end ? next++ : 0;
    const std::string style = std::to_string(styles[name]);
    if (style == "0")
      complaints.about(entity, fmt::format("all styles below {} are taken, so it cannot be switched", end));
    if (entity.value_of(key) != style) set_value(entity, key, style);
  };
  for (Entity& entity : entities) {
    if (class_starts_with(entity, "light") && !entity.value_of("targetname").empty()) give_style(entity, "style");
    if (LightKeys(entity, complaints).is_on({"switchableshadow"})) give_style(entity, "switchshadstyle");
  }
}

lighting::Scene empty_scene(const LightKeys& world) {
  return {.surfaces = {},
          .lamps = {},
          .suns = {},
          .least_light = 0.02F,
          .dirt_depth = std::max(world.number({"dirtdepth"}, 128), 1.0),
          .dirt_angle = std::clamp(world.number({"dirtangle"}, 88), 1.0, 90.0) * kDegree,
          .adds_minimum = world.is_on({"addmin"}),
          .bounces = static_cast<std::uint32_t>(std::clamp(world.number({"bounce"}, 0), 0.0, 100.0)),
          .bounces_all_styles = world.is_on({"bouncestyled"}),
          .nearest_bounce = 128};
}

lighting::Quality quality_for(const LightOptions& options) {
  if (options.draft)
    return {.coarseness = 2, .dirt_rays = 9, .bounce_rays = 32, .bounce_stride = 4, .widest_luxel = 64};
  return {.oversampling = options.oversampling, .widest_luxel = 24};
}

bool is_grey(std::span<const std::uint8_t> colors) {
  for (std::size_t i = 0; i < colors.size(); i += 3) {
    if (colors[i] != colors[i + 1] || colors[i] != colors[i + 2]) return false;
  }
  return true;
}

}  // namespace

AddedLight add_light(const std::filesystem::path& path, Bsp& bsp, const FaceKeys& keys, const LightOptions& options,
                     const Context& context) {
  if (options.oversampling < 1 || options.oversampling > 8 || options.blur > 64 || options.sun_samples < 1 ||
      options.sun_samples > 4096 || !(options.surface_spacing >= 1))
    throw Error("an option of light is out of range");
  std::vector<Entity> entities = parse_entities(path, bsp.entities);
  Entity world = entities.empty() ? Entity{} : entities[0];
  for (const auto& [key, value] : options.world_keys) {
    if (world_key_called(key) == nullptr) throw Error(fmt::format(R"(light reads no key "{}" of worldspawn)", key));
    world.pairs.push_back({key, value});
  }
  Complaints complaints(path, context);
  complaints.about_unknown_keys(world);
  number_switches(entities, {world, complaints}, complaints);
  bsp.entities = format_entities(entities);
  if (options.only_entities) return {};

  LitLevel level{path, bsp, entities, options, context, complaints, {world, complaints}, LevelSpace(bsp)};
  lighting::Scene& scene = level.scene = empty_scene(level.world);
  if (!options.palette.empty()) level.palette = read_palette(options.palette);
  add_surfaces(level, keys);
  add_lights(level);
  const LampSight lamp_sight(bsp, level.space, scene.lamps);
  scene.find_sight = [&](std::size_t face, lighting::SurfaceSight& sight) {
    lamp_sight.find(scene.surfaces[face].corners, sight);
  };
  const std::vector<std::uint8_t> colors =
      store_lightmaps(level, lighting::light_scene(scene, quality_for(options), context), bsp);

  AddedLight added{{.lamps = static_cast<std::uint32_t>(scene.lamps.size()),
                    .suns = static_cast<std::uint32_t>(scene.suns.size()),
                    .bytes = bsp.lighting.size()},
                   {}};
  for (std::size_t face = 0; face < bsp.faces.size(); ++face) {
    added.result.lit_faces += bsp.faces[face].light_offset < 0 ? 0 : 1;
    added.result.luxels += scene.surfaces[face].grid.size();
  }
  for (const char* lump : kLumpsOfOldLight) bsp.extensions.erase(lump);
  if (options.bspx_lit && !colors.empty()) bsp.extensions["RGBLIGHTING"] = colors;
  added.result.wrote_lit = options.always_lit || (!options.bspx_lit && !is_grey(colors));
  if (added.result.wrote_lit) added.lit = std::string(kLitHeader).append(colors.begin(), colors.end());
  return added;
}

LightResult light(const std::filesystem::path& level, const LightOptions& options, const Context& context) {
  const Stopwatch reading;
  Bsp bsp = read_bsp(level);
  FaceKeys keys = load_face_keys(level, bsp);
  const std::filesystem::path beside = std::filesystem::path(level).replace_extension(".texinfo.json");
  if (keys.sets.size() == 1 && exists(beside)) keys = read_texinfo_keys(beside, bsp);
  const bool lacks_face_keys = keys.sets.size() == 1 && !exists(beside) && !bsp.lighting.empty();
  const double read_seconds = reading.seconds();
  AddedLight added = with_threads(context, [&] { return add_light(level, bsp, keys, options, context); });
  Progress(context, "writing the level").advance(0);
  const Stopwatch writing;
  LevelFiles files(level);
  files.keep_level(bsp);
  if (!options.only_entities) files.keep_colors(added.lit);
  files.commit();
  added.result.lacks_face_keys = lacks_face_keys;
  added.result.read_seconds = read_seconds;
  added.result.write_seconds = writing.seconds();
  return added.result;
}

}  // namespace partita::quake
