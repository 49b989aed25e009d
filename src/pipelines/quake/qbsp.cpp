#include "pipelines/quake/qbsp.h"

#include <fmt/format.h>

#include <optional>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/stopwatch.h"
#include "pipelines/quake/assemble.h"
#include "pipelines/quake/beside.h"
#include "pipelines/quake/entities.h"
#include "pipelines/quake/sealing.h"
#include "pipelines/quake/textures.h"

namespace partita::quake {
namespace {

std::vector<CompiledModel> compile_models(const Scene& scene, const Interior* interior, const QbspOptions& options,
                                          const Context& context) {
  std::size_t brushes = 1;
  for (const Model& model : scene.models) brushes += model.solids.size();
  const std::size_t hulls = options.collision_hulls ? 1 + kHullBoxes.size() : 1;
  Progress progress(context, "building hulls");
  const Context silent = progress.for_parts();

  std::vector<CompiledModel> models(scene.models.size());
  parallel_in_order(hulls * models.size(), [&](std::size_t job) {
    const std::size_t model = job / hulls;
    const std::size_t hull = job % hulls;
    const HullInput input{scene, scene.models[model], options, silent, model == 0 ? interior : nullptr};
    if (hull == 0) {
      models[model].drawn = build_drawn_hull(input);
    } else {
      models[model].clip[hull - 1] = build_clip_hull(input, kHullBoxes[hull - 1]);
    }
    progress.advance(static_cast<double>(input.model.solids.size()) / static_cast<double>(hulls * brushes));
  });
  return models;
}

BspFormat format_for(const std::filesystem::path& level, const Bsp& bsp, const QbspOptions& options,
                     const Context& context) {
  if (options.bsp2) return BspFormat::kBsp2;
  const std::optional<Overflow> overflow = bsp29_overflow(bsp);
  if (!overflow) return BspFormat::kBsp29;
  const std::string cause =
      fmt::format("the level has {} {}, and BSP29 holds {}", overflow->count, overflow->what, overflow->limit);
  if (!options.allow_bsp2) throw Error(level, "", cause + ": use -bsp2");
  context.warn(located_message(level, "", cause + ", so it is written as BSP2, which needs a modern engine"));
  return BspFormat::kBsp2;
}

}  // namespace

QbspResult compile_map(const std::filesystem::path& map, const std::filesystem::path& level, const QbspOptions& options,
                       const Context& context, const FinishLevel& finish) {
  QbspResult result;
  const Stopwatch reading;
  std::optional<Map> source = read_map(map);
  result.read_seconds = reading.seconds();
  result.brushes = static_cast<std::uint32_t>(source->brushes.size());
  const Scene scene(map, *source, options, context);
  const Entity worldspawn = source->entities[0];
  source.reset();

  Sealing sealing = options.fill ? seal(map, scene, context) : Sealing{};
  result.leaks = std::move(sealing.leaks);
  std::optional<std::string> portals;
  Stopwatch writing;
  LevelFiles files(level);
  if (result.leaks.empty() || !options.stop_at_leak) {
    const std::vector<CompiledModel> models = compile_models(scene, sealing.interior.get(), options, context);
    std::vector<std::string> texture_names;
    Bsp bsp = assemble(scene, models, texture_names);
    if (options.brush_list) list_brushes(scene, bsp);
    bsp.textures = load_textures(map, worldspawn, texture_names, options, context);
    bsp.format = format_for(level, bsp, options, context);
    const DrawnHull& world = models[0].drawn;
    if (sealing.interior) portals = format_portals(world.portals);
    const std::optional<std::string> lit = finish ? finish(bsp, portals) : std::nullopt;
    if (level.empty()) return result;

    writing = {};
    files.keep_level(bsp);
    files.keep_colors(lit);
    // ericw-tools' light would apply these to our texinfos and leaves, which are numbered differently.
    for (const char* stale : {".texinfo.json", ".content.json"}) files.keep_beside(stale, std::nullopt);
    const auto count = [](const auto& lump) { return static_cast<std::uint32_t>(lump.size()); };
    result.wrote_level = true;
    result.wrote_portals = portals.has_value();
    result.is_bsp2 = bsp.format == BspFormat::kBsp2;
    result.models = count(bsp.models);
    result.faces = count(bsp.faces);
    result.nodes = count(bsp.nodes);
    result.leaves = count(bsp.leaves);
    result.clipnodes = count(bsp.clipnodes);
    result.clusters = world.portals.cluster_count;
    result.portals = count(world.portals.portals);
    result.sealed_cracks = world.cracks;
  }
  files.keep_beside(".prt", portals);
  files.keep_beside(
      ".pts", result.leaks.empty() ? std::nullopt : std::optional(format_leak_trail(dotted(result.leaks[0].trail))));
  files.commit();
  result.write_seconds = writing.seconds();
  return result;
}

QbspResult qbsp(const std::filesystem::path& map, const std::filesystem::path& level, const QbspOptions& options,
                const Context& context) {
  return with_threads(context, [&] { return compile_map(map, level, options, context); });
}

void update_entities(const std::filesystem::path& map, const std::filesystem::path& level, const Context& context) {
  Scene scene = with_threads(context, [&] { return Scene(map, read_map(map), {}, context); });
  Bsp bsp = read_bsp(level);
  if (bsp.models.size() != scene.models.size()) {
    throw Error(map, "",
                fmt::format("its number of brush models is {}, and the level's is {}: compile it in full",
                            scene.models.size() - 1, bsp.models.size() - 1));
  }
  keep_light_styles(parse_entities(level, bsp.entities), scene.entities);
  bsp.entities = format_entities(scene.entities);
  write_bsp(level, bsp);
}

}  // namespace partita::quake
