#include "pipelines/quake_light/lighting_lump.h"

#include <fmt/format.h>

#include <numeric>

#include "base/parallel.h"
#include "light/seams.h"
#include "partita/error.h"

namespace partita::quake {
namespace {

using lighting::held_under;
using lighting::Layer;
using lighting::Lightmap;
using lighting::Rgb;

constexpr std::size_t kMostStyles = 4;
/// Out of 255.
constexpr float kUnseenStep = 1.5F;

Rgb sum_of(const Layer& layer) { return std::accumulate(layer.luxels.begin(), layer.luxels.end(), Rgb{}); }

/// As a box of `radius` rays each way would, before a luxel's `oversampling` rays are averaged.
void blur(std::vector<Rgb>& luxels, const lighting::LuxelGrid& grid, int radius, int oversampling) {
  const int reach = (radius + oversampling - 1) / oversampling;
  std::vector<float> weights(static_cast<std::size_t>(reach) + 1);
  for (int ray = 0; ray < oversampling; ++ray) {
    for (int other = std::max(ray - radius, 0); other <= ray + radius; ++other)
      ++weights[static_cast<std::size_t>(other / oversampling)];
  }
  for (const auto& [step, size] : {std::pair(1U, grid.width), std::pair(grid.width, grid.height)}) {
    const std::vector<Rgb> sharp = luxels;
    for (std::uint32_t luxel = 0; luxel < luxels.size(); ++luxel) {
      const std::uint32_t own = luxel / step % size;
      Rgb sum;
      float total = 0;
      for (std::uint32_t other = own - std::min<std::uint32_t>(own, reach); other < size && other <= own + reach;
           ++other) {
        const float weight = weights[std::max(own, other) - std::min(own, other)];
        sum = sum + sharp[luxel - own * step + other * step] * weight;
        total += weight;
      }
      luxels[luxel] = sum * (1 / total);
    }
  }
}

/// Makes each luxel a colour from 0 to 255. The brightest layer comes first, and dark ones go.
void develop(const LitLevel& level, std::size_t face, float range, float gamma, Lightmap& lightmap) {
  const float maximum = level.faces[face].maximum;
  for (Layer& layer : lightmap.layers) {
    for (Rgb& luxel : layer.luxels) {
      luxel = held_under(lighting::brighter_of({}, luxel), maximum > 0 ? 2 * maximum : 1e9F) * range;
      for (int channel = 0; channel < 3 && gamma != 1; ++channel)
        luxel[channel] = 255 * std::min(std::pow(luxel[channel] / 255, 1 / gamma), 1e6F);
    }
    if (level.options.blur > 0)
      blur(layer.luxels, level.scene.surfaces[face].grid, static_cast<int>(level.options.blur),
           static_cast<int>(level.options.oversampling));
    for (Rgb& luxel : layer.luxels) luxel = is_finite(luxel) ? held_under(luxel, 255.0F) : Rgb{255, 255, 255};
  }
  std::erase_if(lightmap.layers, [](const Layer& layer) {
    return std::ranges::all_of(layer.luxels, [](Rgb luxel) { return lighting::brightest(luxel) < 1; });
  });
  std::ranges::stable_sort(lightmap.layers, std::greater(),
                           [](const Layer& layer) { return dot(sum_of(layer), kWhite); });
}

void warn_of_styles(const LitLevel& level, std::span<const Lightmap> lightmaps) {
  const auto has_too_many = [](const Lightmap& lightmap) { return lightmap.layers.size() > kMostStyles; };
  const auto first = std::ranges::find_if(lightmaps, has_too_many);
  if (first == lightmaps.end()) return;
  const Vec3 place = level.scene.surfaces[static_cast<std::size_t>(first - lightmaps.begin())].corners[0];
  const lighting::Style lost = first->layers[kMostStyles].style;
  const lighting::Lamp* nearest = nullptr;
  for (const lighting::Lamp& lamp : level.scene.lamps) {
    if (lamp.style == lost && (nearest == nullptr || length(lamp.position - place) < length(nearest->position - place)))
      nearest = &lamp;
  }
  const Vec3 at = nearest == nullptr ? place : nearest->position;
  level.complaints.about_place(
      place, fmt::format("a face gets light in {} styles but holds 4, so it loses style {}, from ({:.0f} {:.0f} "
                         "{:.0f}); {} in all lose their faintest",
                         first->layers.size(), lost, at.x, at.y, at.z, std::ranges::count_if(lightmaps, has_too_many)));
}

}  // namespace

std::vector<std::uint8_t> store_lightmaps(const LitLevel& level, std::vector<Lightmap> lightmaps, Bsp& bsp) {
  lightmaps.resize(bsp.faces.size());  // Probes and unseen surfaces come last.
  const auto range = static_cast<float>(std::clamp(level.world.number({"range"}, 0.5), 0.0, 100.0));
  const auto gamma = static_cast<float>(std::clamp(level.world.number({"gamma"}, 1), 0.01, 100.0));
  parallel_each(lightmaps.size(), 512, [&](std::size_t face) { develop(level, face, range, gamma, lightmaps[face]); });
  warn_of_styles(level, lightmaps);
  if (!level.options.draft) lighting::stitch_seams(level.scene, kUnseenStep, kMostStyles, lightmaps);

  std::vector<std::uint8_t> colors;
  bsp.lighting.clear();
  for (std::size_t index = 0; index < lightmaps.size(); ++index) {
    BspFace& face = bsp.faces[index];
    const std::vector<Layer>& layers = lightmaps[index].layers;
    if (bsp.lighting.size() > std::numeric_limits<std::int32_t>::max() / 4)
      throw Error(level.path, "", "its lightmaps take over 500 MB");
    face.styles.fill(255);
    face.light_offset = layers.empty() ? -1 : static_cast<std::int32_t>(bsp.lighting.size());
    for (std::size_t i = 0; i < std::min(layers.size(), kMostStyles); ++i) {
      face.styles[i] = layers[i].style;
      for (const Rgb luxel : layers[i].luxels) {
        // Rounded down, but not from a whole number that floats just missed.
        const Vector3<std::uint8_t> color = (luxel + kWhite * 0.001F).as<std::uint8_t>();
        colors.insert(colors.end(), {color.x, color.y, color.z});
        // Some engines scale a colour to this, so it must be the brightest channel.
        bsp.lighting.push_back(std::max({color.x, color.y, color.z}));
      }
    }
  }
  return colors;
}

}  // namespace partita::quake
