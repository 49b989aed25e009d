// A compiled level as the lighter sees it.
#pragma once

#include "formats/quake/face_keys.h"
#include "light/scene.h"
#include "partita/quake_light.h"
#include "pipelines/quake_light/level_space.h"
#include "pipelines/quake_light/light_keys.h"

namespace partita::quake {

/// What only Quake needs to know of a face. There is a surface for each face, in the same order.
struct FaceLighting {
  /// In the units of the `light` key; 0 for no limit.
  float maximum = 0;
  double surface_light_group = 0;
  /// If it glows, its own light is at least this many times the glow.
  std::optional<double> glow_floor{};
};

struct LitLevel {
  const std::filesystem::path& path;
  const Bsp& bsp;
  std::span<const Entity> entities;
  const LightOptions& options;
  const Context& context;
  Complaints& complaints;
  /// Worldspawn's, and then the options'.
  LightKeys world;
  LevelSpace space;

  lighting::Scene scene{};
  std::vector<FaceLighting> faces{};
  std::string palette{};

  /// Of the pixels that are not holes, from 0 to 1. Grey if it has none.
  lighting::Rgb mean_color_of(std::uint32_t texture);
};

void add_surfaces(LitLevel& level, const FaceKeys& keys);
/// After the surfaces.
void add_lights(LitLevel& level);

}  // namespace partita::quake
