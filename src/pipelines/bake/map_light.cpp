// A map is lit as the Quake level that it would make, so that its keys mean the same. Each luxel then takes the light
// of the level's face beneath it.
#include "base/parallel.h"
#include "formats/quake/level_lightmaps.h"
#include "light/chart_samples.h"
#include "light/lightmaps.h"
#include "partita/error.h"
#include "partita/runtime/lightmap.h"
#include "pipelines/bake/mesh_light.h"
#include "pipelines/quake/qbsp.h"
#include "pipelines/quake_light/level_light.h"

namespace partita::baking {
namespace {

/// In a map's units. The level's luxels are twice as far apart, so little is blurred.
constexpr double kMapLuxelSize = 8;

struct LitMap {
  /// In the map's coordinates.
  Mesh faces;
  Lightmaps lightmaps;
};

LitMap lit_map(const Job& job, bool is_draft) {
  LitMap map;
  const auto light = [&](quake::Bsp& bsp, const std::optional<std::string>& /*portals*/) {
    quake::LightOptions options;
    options.draft = is_draft;
    options.oversampling = is_draft ? 1 : 2;
    options.bspx_lit = true;
    options.palette = job.options.palette;
    quake::add_light(job.input, bsp, quake::load_face_keys(job.input, bsp), options, job.context);
    const std::vector<quake::Entity> entities = quake::parse_entities(job.input, bsp.entities);
    std::vector<quake::PlacedFace> placed;
    map.faces = quake::mesh_of_level(bsp, entities, true, placed);
    map.lightmaps = quake::level_lightmaps({}, bsp, entities, placed, job.context);
    return std::nullopt;
  };
  quake::QbspOptions options{.wad_folders = job.options.wad_folders};
  options.fill = !job.options.keep_hidden;
  // Its warnings have been given.
  quake::compile_map(job.input, {}, options, {.on_progress = job.context.on_progress}, light);
  return map;
}

/// Each is moved out a little, so that of two that lie back to back a ray meets the one that faces it.
lighting::Scene scene_of_faces(const Mesh& faces, const Axes& axes, Vec3 middle, double lift) {
  lighting::Scene scene;
  scene.surfaces.resize(faces.face_count());
  for (std::size_t face = 0; face < faces.face_count(); ++face) {
    lighting::Surface& surface = scene.surfaces[face];
    for (const std::uint32_t corner : faces.face(face))
      surface.corners.push_back(axes.point(faces.positions[corner]) - middle);
    surface.normal = normalized(normal_by_area(surface.corners));
    for (Vec3& corner : surface.corners) corner = corner + surface.normal * (lift / 4);
  }
  return scene;
}

}  // namespace

Lightmaps map_lightmaps(const PiecesToLight& pieces, const LightmapOptions& options, const Job& job) {
  const LitMap map = lit_map(job, options.draft);
  if (map.lightmaps.luxels.empty()) {
    job.context.warn(located_message(job.input, "", "no light reaches any face, so it gets no lightmaps"));
    return {};
  }
  LitSurfaces lit = lit_surfaces(pieces);
  const double unit = job.axes.scale;
  lighting::Charting charting =
      charts_for(pieces, lit, options.luxel_size, kMapLuxelSize * unit * (options.draft ? 2 : 1));
  const lighting::Scene drawn{.surfaces = std::move(lit.surfaces), .lamps = {}, .suns = {}, .lift = unit / 4};
  const lighting::Scene level = scene_of_faces(map.faces, job.axes, lit.middle, drawn.lift);
  const lighting::Tracer drawn_tracer(drawn);
  const lighting::Tracer level_tracer(level);
  const LightmapView source = map.lightmaps.view();

  std::vector<lighting::ChartLight> charts(charting.members.size());
  parallel_each(charts.size(), 16, [&](std::size_t index) {
    const Chart& chart = charting.lightmaps.charts[index];
    std::vector<lighting::Sample> samples =
        lighting::sample_chart(drawn, drawn_tracer, chart, charting.members[index]).samples;
    std::vector<lighting::LightRay> drops;
    drops.reserve(samples.size());
    for (const lighting::Sample& sample : samples)
      drops.push_back(
          {sample.position, -lighting::normal_of(chart).as<float>(), sample.is_live ? static_cast<float>(unit) : 0});
    level_tracer.find_nearest(drops, {});
    lighting::Lightmap lightmap;
    std::vector<lighting::Rgb>& luxels = lightmap.luxels_of(0, samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const std::uint32_t face = drops[i].hit;
      samples[i].is_live =
          samples[i].is_live && face != kNone && dot(level.surfaces[face].normal.as<float>(), drops[i].direction) < 0;
      if (samples[i].is_live)
        luxels[i] = light_at(source, face, job.axes.source_of(samples[i].position.as<double>() + lit.middle));
    }
    lighting::fill_dead_luxels({{}, {}, {}, chart.width, chart.height}, samples, lightmap);
    charts[index].luxels = std::move(luxels);
  });
  return painted(std::move(charting.lightmaps), charts, options.exposure > 0 ? options.exposure : 1,
                 quake::kBrightestLuxel, lit.middle);
}

}  // namespace partita::baking
