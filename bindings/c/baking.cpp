// Working out visibility and light, and baking whole levels.
#include "base/paths.h"
#include "boundary.h"
#include "partita/bake.h"
#include "partita/runtime/lightmap.h"
#include "partita/visibility.h"

using namespace partita;
using namespace partita::c;

namespace {

static_assert(are_numbered_as<VisMode::kFast, VisMode::kDefault, VisMode::kTight>(PARTITA_VIS_FAST, PARTITA_VIS_DEFAULT,
                                                                                  PARTITA_VIS_TIGHT));
static_assert(are_numbered_as<VisCells::kAuto, VisCells::kLeaves, VisCells::kOccluders>(PARTITA_CELLS_AUTO,
                                                                                        PARTITA_CELLS_LEAVES,
                                                                                        PARTITA_CELLS_OCCLUDERS));
static_assert(are_numbered_as<Colliders::kBoth, Colliders::kMesh, Colliders::kConvex, Colliders::kOmitted>(
    PARTITA_COLLIDERS_BOTH, PARTITA_COLLIDERS_MESH, PARTITA_COLLIDERS_CONVEX, PARTITA_COLLIDERS_NONE));

PartitaStatus read_vis_options(const PartitaVisOptions* options, VisOptions& result, std::vector<Door>& doors) {
  PARTITA_REQUIRE_SEAL(options);
  if (options == nullptr) return PARTITA_OK;
  PARTITA_REQUIRE(options->mode <= PARTITA_VIS_TIGHT, "`mode` is no PARTITA_VIS_ constant");
  PARTITA_REQUIRE(options->cells <= PARTITA_CELLS_OCCLUDERS, "`cells` is no PARTITA_CELLS_ constant");
  PARTITA_REQUIRE_ARRAY(options->doors, options->door_count);
  PARTITA_REQUIRE_ARRAY(options->see_through, options->see_through_count);
  result = {.mode = static_cast<VisMode>(options->mode),
            .max_cells = options->max_cells,
            .cells = static_cast<VisCells>(options->cells),
            .cell_budget = options->cell_budget};
  for (const char* name : std::span(options->see_through, options->see_through_count))
    result.see_through.push_back(string_of(name));
  for (const PartitaDoor& door : std::span(options->doors, options->door_count)) {
    PARTITA_REQUIRE_ARRAY(door.corners, door.corner_count);
    doors.push_back({string_of(door.name), {}});
    for (const PartitaVec3& corner : std::span(door.corners, door.corner_count)) {
      PARTITA_REQUIRE_POINT(corner);
      doors.back().corners.push_back(from_c(corner));
    }
  }
  return PARTITA_OK;
}

PartitaStatus read_light_options(const PartitaLightOptions* options, LightmapOptions& result) {
  PARTITA_REQUIRE_SEAL(options);
  if (options == nullptr) return PARTITA_OK;
  PARTITA_REQUIRE_POINT(options->towards_sun);
  PARTITA_REQUIRE(options->luxel_size >= 0 && options->exposure >= 0,
                  "`luxel_size` or `exposure` is negative, or no number");
  PARTITA_REQUIRE(std::isfinite(options->sun + options->sky + options->ambient),
                  "`sun`, `sky` or `ambient` is not finite");
  PARTITA_REQUIRE(options->bounces <= 100, "`bounces` is over 100");
  const auto if_given = [](double value) { return value < 0 ? std::nullopt : std::optional(value); };
  result = {.luxel_size = options->luxel_size,
            .bounces = options->bounces,
            .exposure = options->exposure,
            .sun = if_given(options->sun),
            .sky = if_given(options->sky),
            .ambient = if_given(options->ambient),
            .z_is_up = options->z_is_up,
            .draft = options->draft,
            .image_folder = from_utf8(string_of(options->image_folder))};
  if (from_c(options->towards_sun) != Vec3{}) result.towards_sun = from_c(options->towards_sun);
  return PARTITA_OK;
}

PartitaStatus read_bake_options(const PartitaBakeOptions* options, BakeOptions& result) {
  PARTITA_REQUIRE_SEAL(options);
  if (options == nullptr) return PARTITA_OK;
  PARTITA_REQUIRE(std::isfinite(options->units_per_metre), "`units_per_metre` is not finite");
  PARTITA_REQUIRE(options->up <= PARTITA_UP_Z, "`up` is no PARTITA_UP_ constant");
  PARTITA_REQUIRE(options->colliders <= PARTITA_COLLIDERS_NONE, "`colliders` is no PARTITA_COLLIDERS_ constant");

  PARTITA_REQUIRE_ARRAY(options->wad_folders, options->wad_folder_count);
  result = {.units_per_metre = options->units_per_metre,
            .keep_hidden = options->keep_hidden,
            .colliders = static_cast<Colliders>(options->colliders),
            .max_convex = options->max_convex,
            .max_clusters = options->max_clusters,
            .visibility = options->visibility,
            .palette = from_utf8(string_of(options->palette))};
  if (options->up != PARTITA_UP_BY_FORMAT) result.z_is_up = options->up == PARTITA_UP_Z;
  result.query_index = options->query_index;
  for (const char* folder : std::span(options->wad_folders, options->wad_folder_count))
    result.wad_folders.push_back(from_utf8(string_of(folder)));
  std::vector<Door> doors;
  PARTITA_TRY(read_vis_options(options->vis, result.vis, doors));
  PARTITA_REQUIRE(doors.empty(), "a bake takes its doors from the input, and not from `vis`");
  return options->light == nullptr ? PARTITA_OK : read_light_options(options->light, result.light.emplace());
}

}  // namespace

PartitaVisOptions partita_default_vis_options() {
  auto options = sealed<PartitaVisOptions>();
  options.mode = PARTITA_VIS_DEFAULT;
  options.cell_budget = VisOptions{}.cell_budget;
  return options;
}

PartitaStatus partita_with_visibility(const PartitaTree* tree, const PartitaVisOptions* options,
                                      const PartitaContext* context, PartitaTree** result) {
  return give_tree(result, [&](Tree& made) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(tree);
    PARTITA_REQUIRE_SEAL(context);
    VisOptions chosen;
    std::vector<Door> doors;
    PARTITA_TRY(read_vis_options(options, chosen, doors));
    made = with_visibility(tree->main, chosen, doors, from_c(context));
    return PARTITA_OK;
  });
}

PartitaStatus partita_with_clusters(const PartitaTree* tree, uint32_t count, const PartitaContext* context,
                                    PartitaTree** result) {
  return give_tree(result, [&](Tree& made) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(tree);
    PARTITA_REQUIRE_SEAL(context);
    PARTITA_REQUIRE(count > 0, "`count` is 0");
    made = with_clusters(tree->main, {.count = count}, from_c(context));
    return PARTITA_OK;
  });
}

PartitaLightOptions partita_default_light_options() {
  auto options = sealed<PartitaLightOptions>();
  options.sun = options.sky = options.ambient = -1;
  options.bounces = LightmapOptions().bounces;
  return options;
}

PartitaStatus partita_with_lightmaps(const PartitaTree* tree, const PartitaLightOptions* options,
                                     const PartitaContext* context, PartitaTree** result) {
  return give_tree(result, [&](Tree& made) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(tree);
    PARTITA_REQUIRE_SEAL(context);
    LightmapOptions chosen;
    PARTITA_TRY(read_light_options(options, chosen));
    made = with_lightmaps(tree->main, chosen, from_c(context));
    return PARTITA_OK;
  });
}

PartitaStatus partita_atlas(const PartitaTree* tree, PartitaAtlas* atlas) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(atlas);
  const LightmapView& lightmaps = tree->main.lightmaps;
  const LightmapInfo info = lightmaps.empty() ? LightmapInfo{} : lightmaps.info[0];
  *atlas = {info.width, info.height, lightmaps.luxels.data(), info.brightest, {}};
  return PARTITA_OK;
}

PartitaStatus partita_light_at(const PartitaTree* tree, uint32_t face, PartitaVec3 point, PartitaLightSample* sample) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(sample);
  PARTITA_REQUIRE_POINT(point);
  PARTITA_REQUIRE(face < tree->main.info.input_faces, "there is no such face");
  const LightmapView& lightmaps = tree->main.lightmaps;
  const Vec2f coords = lightmap_coords(lightmaps, face, from_c(point));
  const Vec3f light = light_at(lightmaps, face, from_c(point));
  *sample = {{coords.x, coords.y}, {light.x, light.y, light.z}, chart_of(lightmaps, face) != nullptr};
  return PARTITA_OK;
}

PartitaBakeOptions partita_default_bake_options() {
  const BakeOptions defaults;
  auto options = sealed<PartitaBakeOptions>();
  options.query_index = defaults.query_index;
  options.visibility = defaults.visibility;
  return options;
}

PartitaStatus partita_bake(const char* input, const char* output, const PartitaBakeOptions* options,
                           const PartitaContext* context, PartitaBakeResult* result) {
  PARTITA_REQUIRE_POINTER(input);
  PARTITA_REQUIRE_POINTER(output);
  PARTITA_REQUIRE_SEAL(context);
  return guarded([&]() -> PartitaStatus {
    BakeOptions chosen;
    PARTITA_TRY(read_bake_options(options, chosen));
    const BakeResult baked = bake(from_utf8(input), from_utf8(output), chosen, from_c(context));
    if (result == nullptr) return PARTITA_OK;
    *result = {.leaks = baked.leaks,
               .input_faces = baked.input_faces,
               .triangles = baked.triangles,
               .materials = baked.materials,
               .clusters = baked.clusters,
               .entities = baked.entities,
               .convex_colliders = baked.convex_colliders,
               .collision_triangles = baked.collision_triangles,
               .areas = baked.areas,
               .doors = baked.doors,
               .convex_error = baked.convex_error,
               .reserved = {}};
    return PARTITA_OK;
  });
}
