#include "light/chart_samples.h"

#include "base/parallel.h"

namespace partita::lighting {
namespace {

constexpr std::size_t kLuxelsInATask = 2048;

/// The surface that is nearest to each luxel.
std::vector<std::uint32_t> owners_in(const Scene& scene, const Chart& chart, std::span<const std::uint32_t> members) {
  std::vector<std::uint32_t> owners(std::size_t{chart.width} * chart.height, kNone);
  std::vector<double> distances(owners.size(), Box::kFar);
  const Vec3 normal = normal_of(chart);
  Footprint footprint;
  for (const std::uint32_t member : members) {
    if (!can_hold_luxels(scene.surfaces[member], normal)) continue;
    footprint.set(chart, scene.surfaces[member].corners);
    footprint.for_each_luxel([&](int x, int y) {
      if (static_cast<std::uint32_t>(x) >= chart.width || static_cast<std::uint32_t>(y) >= chart.height) return;
      const std::size_t luxel = std::size_t{chart.width} * y + x;
      const double distance = distances[luxel] == 0 ? 0 : footprint.distance_to({1.0 * x, 1.0 * y});
      if (distance >= distances[luxel]) return;
      distances[luxel] = distance;
      owners[luxel] = member;
    });
  }
  return owners;
}

class ChartSampler {
 public:
  ChartSampler(const Scene& scene, const Tracer& tracer, const Chart& chart, ChartSamples& result)
      : scene_(scene), tracer_(tracer), chart_(chart), result_(result) {}

  void place(std::size_t begin, std::size_t end) const {
    std::vector<std::uint32_t> luxels;
    for (std::size_t luxel = begin; luxel < end; ++luxel) {
      if (result_.owners[luxel] != kNone) luxels.push_back(static_cast<std::uint32_t>(luxel));
    }
    std::ranges::sort(luxels, {}, [&](std::uint32_t luxel) { return std::pair(result_.owners[luxel], luxel); });
    std::vector<Vec2> places;
    std::vector<LightRay> feelers;
    Surface surface;
    for (std::size_t i = 0; i < luxels.size(); ++i) {
      const std::uint32_t row = luxels[i] / chart_.width;
      places.push_back({1.0 * (luxels[i] % chart_.width), 1.0 * row});
      if (i + 1 < luxels.size() && result_.owners[luxels[i + 1]] == result_.owners[luxels[i]]) continue;
      surface = scene_.surfaces[result_.owners[luxels[i]]];
      surface.grid = grid_on(chart_, Plane::through(surface.corners[0], surface.normal));
      std::size_t at = i + 1 - places.size();
      for (const Sample& sample : Sampler(scene_, tracer_, surface).samples_at(places)) {
        result_.samples[luxels[at++]] = {sample.position, sample.normal, true};
        for (const Vec3 way : {surface.grid.across + surface.grid.down, surface.grid.across - surface.grid.down})
          feelers.insert(feelers.end(), {{sample.position, way.as<float>()}, {sample.position, -way.as<float>()}});
      }
      places.clear();
    }
    dig_out(luxels, feelers);
  }

  void link(std::size_t begin, std::size_t end) const {
    const std::vector<Sample>& samples = result_.samples;
    for (const int bit : {1, 2}) {
      std::vector<LightRay> rays;
      std::vector<std::size_t> luxels;
      for (std::size_t luxel = begin; luxel < end; ++luxel) {
        const std::size_t next = luxel + (bit == 1 ? 1 : chart_.width);
        if (next >= samples.size() || (bit == 1 && next % chart_.width == 0)) continue;
        if (!samples[luxel].is_live || !samples[next].is_live) continue;
        // Raised, to clear the bumps of the chart itself.
        const Vec3f raise = samples[luxel].normal * static_cast<float>(4 * scene_.lift);
        rays.push_back({samples[luxel].position + raise, samples[next].position - samples[luxel].position});
        luxels.push_back(luxel);
      }
      tracer_.find_any(rays, {});
      for (std::size_t i = 0; i < rays.size(); ++i) result_.links[luxels[i]] |= rays[i].hit == kNone ? bit : 0;
    }
  }

 private:
  [[nodiscard]] bool hits_a_back(const LightRay& ray) const {
    return ray.hit != kNone && dot(scene_.surfaces[ray.hit].normal.as<float>(), ray.direction) > 0;
  }

  /// A floor runs on under a wall. A luxel just inside the wall shows outside it, and would make a dark fringe, so it
  /// comes out through the nearest side. Each has four feelers, to the corners of the square in which it shows.
  void dig_out(std::span<const std::uint32_t> luxels, std::span<LightRay> feelers) const {
    tracer_.find_nearest(feelers, {});
    std::vector<std::pair<Sample*, const LightRay*>> exits;
    // Behind a curtain there is more of the room, whose fronts it would see.
    std::vector<LightRay> checks;
    for (std::size_t i = 0; i < luxels.size(); ++i) {
      const LightRay& exit = *std::ranges::min_element(
          feelers.subspan(4 * i, 4), {}, [&](const LightRay& ray) { return hits_a_back(ray) ? ray.reach : 2; });
      if (!hits_a_back(exit)) continue;
      Sample& sample = result_.samples[luxels[i]];
      exits.emplace_back(&sample, &exit);
      checks.insert(checks.end(), {{exit.from, -exit.direction, 1e30F}, {exit.from, sample.normal, 1e30F}});
    }
    tracer_.find_nearest(checks, {});
    for (std::size_t i = 0; i < exits.size(); ++i) {
      const auto hits_a_front = [&](const LightRay& ray) { return ray.hit != kNone && !hits_a_back(ray); };
      if (hits_a_front(checks[2 * i]) && hits_a_front(checks[2 * i + 1])) continue;
      const LightRay& exit = *exits[i].second;
      exits[i].first->position =
          exit.from + exit.direction * exit.reach + (scene_.surfaces[exit.hit].normal * (scene_.lift / 2)).as<float>();
    }
  }

  const Scene& scene_;
  const Tracer& tracer_;
  const Chart& chart_;
  ChartSamples& result_;
};

}  // namespace

ChartSamples sample_chart(const Scene& scene, const Tracer& tracer, const Chart& chart,
                          std::span<const std::uint32_t> members) {
  const std::size_t size = std::size_t{chart.width} * chart.height;
  ChartSamples result{std::vector<Sample>(size), owners_in(scene, chart, members), std::vector<std::uint8_t>(size)};
  const ChartSampler sampler(scene, tracer, chart, result);
  parallel_blocks(size, kLuxelsInATask, [&](std::size_t begin, std::size_t end) { sampler.place(begin, end); });
  parallel_blocks(size, kLuxelsInATask, [&](std::size_t begin, std::size_t end) { sampler.link(begin, end); });
  return result;
}

}  // namespace partita::lighting
