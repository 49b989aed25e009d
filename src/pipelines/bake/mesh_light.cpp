#include "pipelines/bake/mesh_light.h"

#include <fmt/format.h>

#include <numeric>

#include "base/parallel.h"
#include "light/patches.h"
#include "partita/error.h"
#include "pipelines/bake/mesh_images.h"

namespace partita {
namespace baking {
namespace {

using lighting::Charting;
using lighting::ChartLight;

/// Enough for a patch of sun on a dark floor. More would show as bands in the shade.
constexpr float kBrightestLight = 2;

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

}  // namespace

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
  add_sources(lit, lights, options, luxel, scene);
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
