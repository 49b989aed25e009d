#include "formats/quake/level_scene.h"

#include <numbers>

#include "base/paths.h"
#include "formats/quake/level_lightmaps.h"
#include "formats/quake/palette.h"

namespace partita::quake {
namespace {

constexpr double kEyeHeight = 22;
/// The game's 90 degrees across a 4:3 screen.
constexpr double kPlayerFieldOfView = 73.74;
/// Textures are painted dark, for lightmaps to brighten.
constexpr Color kTextureGain{3, 3, 3, 1};

Camera player_camera(const std::vector<Entity>& entities) {
  for (const std::string_view classname : {"info_player_start", "info_player_deathmatch", "info_player_coop"}) {
    const auto start =
        std::ranges::find(entities, classname, [](const Entity& entity) { return entity.value_of("classname"); });
    if (start == entities.end()) continue;
    const double degrees =
        start->value_of("angle").empty() ? vector_of(*start, "angles").y : vector_of(*start, "angle").x;
    const double yaw = degrees * std::numbers::pi / 180;
    const Vec3 eye = vector_of(*start, "origin") + Vec3{0, 0, kEyeHeight};
    // Whole numbers make the camera easy to type again.
    const Vec3 ahead{std::round(1000 * std::cos(yaw)), std::round(1000 * std::sin(yaw)), 0};
    return {eye, eye + ahead, kPlayerFieldOfView, UpAxis::kZ};
  }
  return {.up = UpAxis::kZ};
}

}  // namespace

LevelScene scene_of_level(const std::filesystem::path& path, const Bsp& bsp, const std::filesystem::path& palette,
                          const Context& context, bool with_light, std::vector<PlacedFace>& placed) {
  const std::vector<Entity> entities = parse_entities(path, bsp.entities);
  LevelScene scene{mesh_of_level(bsp, entities, true, placed), std::vector<Texture>(bsp.textures.size()),
                   player_camera(entities)};
  // A .lit beside a map is from an earlier compile.
  const bool is_map = extension_of(path) == ".map";
  if (with_light) scene.lightmaps = level_lightmaps(is_map ? "" : path, bsp, entities, placed, context);
  std::string colors = palette.empty() ? "" : read_palette(palette);
  for (std::size_t i = 0; i < bsp.textures.size(); ++i) {
    const std::optional<Miptex>& miptex = bsp.textures[i];
    if (!miptex || miptex->pixels().empty()) continue;
    if (colors.empty()) colors = find_palette(path, context);
    scene.textures[i] = {miptex->width(), miptex->height(),
                         rgba_of(still_pixels(*miptex), colors, miptex->name().starts_with('{'))};
    Material& material = scene.mesh.materials[i];
    material.color = is_sky_texture(*miptex)          ? Color{0, 0, 0, 1}
                     : scene.lightmaps.luxels.empty() ? kTextureGain
                                                      : Color{};
    if (is_sky_texture(*miptex)) material.emissive = {1, 1, 1};
  }
  return scene;
}

LevelScene level_scene(const std::filesystem::path& path, const std::filesystem::path& palette, const Context& context,
                       bool with_light) {
  std::vector<PlacedFace> placed;
  return scene_of_level(path, read_bsp(path), palette, context, with_light, placed);
}

}  // namespace partita::quake
