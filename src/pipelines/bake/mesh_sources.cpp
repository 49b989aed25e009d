// Where a mesh's light comes from.
#include <numbers>

#include "light/emitters.h"
#include "light/skies.h"
#include "pipelines/bake/mesh_light.h"

namespace partita::baking {
namespace {

/// A white face sends on 1/π of the lux that it gets.
void add_punctual(const Light& light, Vec3 middle, lighting::Scene& scene) {
  const lighting::Source source{light.intensity * std::numbers::inv_pi_v<float>};
  const Vec3 direction = normalized(light.direction.as<double>());
  if (light.kind == LightKind::kDirectional) {
    if (direction != Vec3{}) scene.suns.push_back({source, -direction});
    return;
  }
  lighting::Lamp& lamp = scene.lamps.emplace_back(lighting::Lamp{source, light.position - middle});
  // Falloff stops very near to a lamp, by a share of this.
  lamp.range = static_cast<float>(scene.lift * 1000);
  lamp.color = lamp.color * (1 / (lamp.range * lamp.range));
  if (light.range > 0) lamp.cutoff = light.range;
  if (light.kind == LightKind::kPoint) return;
  lamp.beam = lighting::Lamp::kCone;
  lamp.aim = direction;
  lamp.inner_cone = std::cos(std::min(light.inner_cone, light.outer_cone));
  lamp.outer_cone = std::cos(light.outer_cone);
}

void add_daylight(const LightmapOptions& options, bool is_usual, lighting::Scene& scene) {
  constexpr lighting::Rgb kSunTint{1, 0.94F, 0.83F};
  constexpr lighting::Rgb kSkyTint{0.76F, 0.86F, 1};
  const auto strength = [&](std::optional<double> given, double usual) {
    return static_cast<float>(given.value_or(is_usual ? usual : 0));
  };
  const auto upright = [&](Vec3 way) { return options.z_is_up ? Vec3{way.x, -way.z, way.y} : way; };
  const Vec3 up = upright({0, 1, 0});
  std::vector<lighting::Sun> dome;
  if (const float sky = strength(options.sky, 0.35); sky > 0) {
    lighting::add_dome({{}, up}, options.draft ? 16 : 36, dome);
    double landed = 0;
    for (const lighting::Sun& part : dome) landed += part.color.x * dot(part.direction, up);
    for (lighting::Sun& part : dome) part.color = kSkyTint * static_cast<float>(part.color.x * sky / landed);
  }
  if (const float sun = strength(options.sun, 1); sun > 0)
    scene.suns.push_back({{kSunTint * sun}, normalized(options.towards_sun.value_or(upright({-0.5, 0.85, 0.22})))});
  scene.suns.insert(scene.suns.end(), dome.begin(), dome.end());
  if (const float ambient = strength(options.ambient, 0.35); ambient > 0) {
    // Even light would show no shape.
    const Vec3 lean = upright({0.22, 0.3, 0.1});
    scene.minimum_lean = lean.as<float>();
    for (lighting::Surface& surface : scene.surfaces)
      surface.minimum = lighting::Rgb{1, 1, 1} * (ambient / static_cast<float>(1 + dot(lean, up)));
    scene.minimum_dirt.scale = 1;
    scene.adds_minimum = true;
  }
}

/// A small share of what each lamp would give the model if it were spread evenly.
float least_light_of(const lighting::Scene& scene, double area) {
  double flux = 0;
  for (const lighting::Lamp& lamp : scene.lamps)
    flux += 1.0 * lighting::brightest(lamp.color) * lamp.range * lamp.range;
  for (const lighting::Sun& sun : scene.suns) flux += lighting::brightest(sun.color) * area / 16;
  return static_cast<float>(0.01 * flux / (area * std::sqrt(1.0 + static_cast<double>(scene.lamps.size()))));
}

}  // namespace

void add_sources(const LitSurfaces& lit, std::span<const Light> lights, const LightmapOptions& options,
                 double luxel_size, lighting::Scene& scene) {
  for (const Light& light : lights) add_punctual(light, lit.middle, scene);
  add_daylight(options, lights.empty(), scene);
  lighting::add_emitters(lit.glows, 3 * luxel_size, scene);
  scene.least_light = least_light_of(scene, lit.area);
}

}  // namespace partita::baking
