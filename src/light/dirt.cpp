#include "light/dirt.h"

#include <numbers>

namespace partita::lighting {
namespace {

/// Three rings round the normal, evenly spaced in angle.
std::vector<Vec3f> dirt_directions(std::uint32_t count, double widest) {
  std::vector<Vec3f> directions;
  const std::uint32_t in_a_ring = count / 3;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t ring = i / in_a_ring;
    const double tilt = widest * (ring + 0.5) / 3;
    const double turn = 2 * std::numbers::pi * (i % in_a_ring) / in_a_ring;
    directions.push_back(
        Vec3{std::sin(tilt) * std::cos(turn), std::sin(tilt) * std::sin(turn), std::cos(tilt)}.as<float>());
  }
  return directions;
}

}  // namespace

std::vector<float> find_dirt(const Scene& scene, const Quality& quality, const Tracer& tracer, const Surface& surface,
                             std::span<const Sample> samples) {
  constexpr float kSmoothEnough = 0.03F;
  const std::vector<Vec3f> directions = dirt_directions(quality.dirt_rays, scene.dirt_angle);
  const auto depth = static_cast<float>(scene.dirt_depth);
  std::vector<float> dirt(samples.size());
  std::vector<std::uint32_t> chosen;
  const auto measure_some = [&](std::span<const std::uint32_t> some) {
    std::vector<LightRay> rays(some.size() * directions.size());
    for (std::size_t i = 0; i < some.size(); ++i) {
      const Sample& sample = samples[some[i]];
      const Vec3f right = about_normal({1, 0, 0}, sample.normal);
      const Vec3f up = cross(sample.normal, right);
      for (std::size_t way = 0; way < directions.size(); ++way) {
        const Vec3f local = directions[way];
        rays[way * some.size() + i] = {sample.position, right * local.x + up * local.y + sample.normal * local.z,
                                       depth};
      }
    }
    tracer.find_nearest(rays, {surface.group, surface.channels});
    for (std::size_t i = 0; i < rays.size(); ++i) {
      if (rays[i].hit == kNone || scene.surfaces[rays[i].hit].shadow.kind == Shadow::kSky) continue;
      dirt[some[i % some.size()]] += (1 - rays[i].reach / depth) / static_cast<float>(directions.size());
    }
  };
  const auto measure = [&] {
    constexpr std::size_t kAtOnce = 64;
    for (std::size_t first = 0; first < chosen.size(); first += kAtOnce)
      measure_some(std::span(chosen).subspan(first, std::min(kAtOnce, chosen.size() - first)));
    chosen.clear();
  };

  // Two dirty luxels say nothing of one that is clear of both their corners.
  const double longest = std::max(scene.dirt_depth * quality.coarseness / (2 * surface.grid.spacing() + 1e-300), 1.0);
  const auto stride =
      static_cast<std::uint32_t>(std::min<double>(longest, quality.stride_on(surface.grid, quality.soft_stride)));
  const std::vector<Surround> surrounds = surrounds_of(surface.grid, stride);
  for (std::uint32_t luxel = 0; luxel < samples.size(); ++luxel) {
    if (samples[luxel].is_live && surrounds[luxel].is_self()) chosen.push_back(luxel);
  }
  measure();
  // Its two sides may be as dirty as each other, and its middle clean.
  const bool is_narrow = quality.coarseness == 1 && std::min(surface.grid.width, surface.grid.height) <= 2 * stride;
  for (std::uint32_t luxel = 0; luxel < samples.size(); ++luxel) {
    const Surround& surround = surrounds[luxel];
    if (!samples[luxel].is_live || surround.is_self()) continue;
    float least = is_narrow ? 0 : 1;
    float most = 0;
    float blend = 0;
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const float there = dirt[surround.luxels[corner]];
      least = std::min(least, there);
      most = std::max(most, samples[surround.luxels[corner]].is_live ? there : 2);
      blend += there * surround.weights[corner];
    }
    if (most - least > kSmoothEnough * static_cast<float>(stride)) {
      chosen.push_back(luxel);
    } else {
      dirt[luxel] = blend;
    }
  }
  measure();
  return dirt;
}

}  // namespace partita::lighting
