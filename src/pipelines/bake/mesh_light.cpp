#include "pipelines/bake/mesh_light.h"

#include <fmt/format.h>

#include <numbers>
#include <numeric>

#include "base/parallel.h"
#include "base/srgb.h"
#include "light/atlas.h"
#include "light/emitters.h"
#include "light/patches.h"
#include "light/skies.h"
#include "partita/error.h"
#include "pipelines/bake/mesh_images.h"

namespace partita {
namespace baking {
namespace {

using lighting::Charting;
using lighting::ChartLight;

/// Enough for a patch of sun on a dark floor. More would show as bands in the shade.
constexpr float kBrightestLight = 2;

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

/// Much of the model shows its own colour, unless that would burn out the rest.
double exposure_for(std::span<const ChartLight> charts, double albedo) {
  std::vector<float> levels;
  for (const ChartLight& chart : charts) {
    for (std::size_t i = 0; i < chart.luxels.size(); ++i) {
      const float level = lighting::brightest(chart.luxels[i]);
      if (chart.is_shown[i] && level > 0) levels.push_back(level);
    }
  }
  if (levels.empty()) return 0;
  const auto brightest_one_in = [&](std::ptrdiff_t count) {
    const auto place = levels.end() - 1 - std::ssize(levels) / count;
    std::ranges::nth_element(levels, place);
    return *place;
  };
  const double usual = 1.1 / brightest_one_in(10);
  return std::min(usual, 0.85 / (std::max(albedo, 0.55) * brightest_one_in(200)));
}

/// Too bright a colour keeps its hue.
Vector3<std::uint8_t> coded_light(Vec3 share) {
  share = share * (1 / std::max({share.x, share.y, share.z, 1.0}));
  const auto byte = [](double linear) { return std::lround(255 * srgb_from_linear(std::max(0.0, linear))); };
  return Vector3<long>{byte(share.x), byte(share.y), byte(share.z)}.as<std::uint8_t>();
}

}  // namespace

Charting charts_for(const PiecesToLight& pieces, const LitSurfaces& lit, double given, double usual) {
  // Every GPU takes the first, and the second is as much as most do.
  constexpr std::uint32_t kUsualSide = 4096;
  constexpr std::uint32_t kLongestSide = 16384;
  constexpr double kMostLuxels = 1 << 26;
  const auto charts_at = [&](double size) {
    Charting charting;
    const bool may_fit = lit.area / (size * size) <= kMostLuxels && lit.diagonal / size <= kLongestSide;
    if (may_fit) charting = lighting::make_charts(lit.surfaces, pieces.faces, pieces.face_count, size);
    const LightmapInfo& info = charting.lightmaps.info;
    if (!may_fit || std::max(info.width, info.height) > kLongestSide || 1.0 * info.width * info.height > kMostLuxels)
      throw Error(fmt::format("luxels of {:.3g} would not fit in an atlas; give a larger luxel size", size));
    return charting;
  };
  if (given > 0) return charts_at(given);
  double size = std::max({usual, std::sqrt(lit.area) * 2 / kUsualSide, lit.diagonal / kUsualSide, 1e-20});
  for (int tries = 1;; ++tries, size *= 1.5) {
    Charting charting = charts_at(size);
    if (tries == 3 || std::max(charting.lightmaps.info.width, charting.lightmaps.info.height) <= kUsualSide)
      return charting;
  }
}

Lightmaps painted(Lightmaps layout, std::span<const ChartLight> charts, double exposure, float brightest, Vec3 middle) {
  if (charts.empty()) return {};
  layout.info.brightest = brightest;
  lighting::paint_charts(layout, [&](std::size_t chart, std::size_t x, std::size_t y) {
    return coded_light(charts[chart].luxels[y * layout.charts[chart].width + x].as<double>() * (exposure / brightest));
  });
  for (Chart& chart : layout.charts) chart.origin = chart.origin + middle;
  return layout;
}

Lightmaps mesh_lightmaps(const PiecesToLight& pieces, std::span<const Light> lights, const LightmapOptions& options,
                         const Context& context) {
  LitSurfaces lit = lit_surfaces(pieces);
  const double wanted =
      std::clamp(256.0 * static_cast<double>(pieces.face_count), 0x1p16, 0x1p19) / (options.draft ? 4 : 1);
  Charting charting = charts_for(pieces, lit, options.luxel_size, std::sqrt(lit.area / wanted));
  const double luxel = charting.lightmaps.info.luxel_size;
  lighting::Scene scene{.surfaces = std::move(lit.surfaces),
                        .lamps = {},
                        .suns = {},
                        .lift = luxel / 32,
                        .is_in_the_open = true,
                        .dirt_depth = lit.diagonal / 16,
                        .bounces = options.bounces};
  for (const Light& light : lights) add_punctual(light, lit.middle, scene);
  add_daylight(options, lights.empty(), scene);
  lighting::add_emitters(lit.glows, 3 * luxel, scene);
  scene.least_light = least_light_of(scene, lit.area);
  const lighting::Quality quality =
      options.draft ? lighting::Quality{.soft_stride = 4, .dirt_rays = 12, .bounce_rays = 32, .bounce_stride = 6}
                    : lighting::Quality{.oversampling = 3, .dirt_rays = 18, .bounce_rays = 96, .bounce_stride = 4};
  const std::vector<ChartLight> charts = lighting::light_charts(std::move(scene), charting, quality, context);

  const double suitable = exposure_for(charts, lit.albedo);
  if (suitable == 0) context.warn("no light reaches any face, so all are black");
  return painted(std::move(charting.lightmaps), charts, options.exposure > 0 ? options.exposure : suitable,
                 kBrightestLight, lit.middle);
}

void check_options(const LightmapOptions& options, bool is_for_map) {
  const auto require = [](std::string_view name, double value, double most) {
    if (!(value >= 0 && value <= most))
      throw Error(fmt::format("the {} must be from 0 to {:g}, not {:g}", name, most, value));
  };
  require("luxel size", options.luxel_size, 1e12);
  require("number of bounces", options.bounces, 100);
  require("exposure", options.exposure, 1e12);
  require("sun", options.sun.value_or(0), 1e12);
  require("sky", options.sky.value_or(0), 1e12);
  require("ambient light", options.ambient.value_or(0), 1e12);
  const Vec3 towards = normalized(options.towards_sun.value_or(Vec3{0, 1, 0}));
  if (!is_finite(towards) || towards == Vec3{}) throw Error("the direction of the sun must be finite, and not 0,0,0");
  if (is_for_map && (options.sun || options.sky || options.ambient || options.towards_sun ||
                     options.bounces != LightmapOptions().bounces))
    throw Error("a map's sun, sky, ambient light and bounces come from the keys of its worldspawn");
}

Tree holding(const Tree& tree, Lightmaps lightmaps) {
  const auto storage = std::make_shared<const std::pair<Tree, Lightmaps>>(tree, std::move(lightmaps));
  TreeView view = tree;  // NOLINT(cppcoreguidelines-slicing): `storage` keeps the rest.
  view.lightmaps = storage->second.view();
  return {view, storage};
}

}  // namespace baking

Tree with_lightmaps(const Tree& tree, const LightmapOptions& options, const Context& context) {
  baking::check_options(options, false);
  if (tree.info.dimensions != 3) throw Error("a 2D tree cannot be lit");
  if (tree.fragments.empty()) return tree;
  return with_threads(context, [&] {
    std::vector<std::uint32_t> numbers(tree.fragments.size());
    std::iota(numbers.begin(), numbers.end(), 0U);
    const Mesh mesh = fragments_as_mesh(tree, numbers);
    const GlbScene looks = baking::materials_of(mesh, options.image_folder / "", context);
    baking::PiecesToLight pieces{mesh, looks, numbers, tree.info.input_faces};
    for (std::uint32_t& number : numbers) {
      const Fragment& fragment = tree.fragments[number];
      // What is passable is a door, unless it has holes.
      const std::uint32_t material = tree.face_of(fragment).material;
      pieces.moves.push_back(tree.is_passable(fragment) &&
                             (material == kNone || tree.materials[material].alpha_mode != AlphaMode::kMask));
      pieces.normals.push_back(tree.plane(fragment.plane).normal);
      number = fragment.face;
    }
    return baking::holding(tree, baking::mesh_lightmaps(pieces, tree.lights, options, context));
  });
}

}  // namespace partita
