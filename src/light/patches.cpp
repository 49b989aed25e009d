#include "light/patches.h"

#include "base/groups.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "light/chart_samples.h"
#include "light/lightmaps.h"

namespace partita::lighting {
namespace {

/// One more than a multiple of each stride of shadows, dirt and bounces.
constexpr std::uint32_t kPatchSide = 13;

struct Patch {
  /// In x and y: its luxels in the chart.
  BasicBox<std::uint32_t> box{{kNone, kNone, 0}, {}};
  std::vector<Sample> samples{};

  [[nodiscard]] std::size_t place_of(std::uint32_t x, std::uint32_t y) const {
    return std::size_t{y - box.min.y} * (box.size().x + 1) + x - box.min.x;
  }
};

class PatchedChart {
 public:
  PatchedChart() = default;
  PatchedChart(const Chart& chart, ChartSamples sampled)
      : chart_(&chart), sampled_(std::move(sampled)), patch_of_(sampled_.samples.size(), kNone) {
    Groups groups(patch_of_.size());
    for_each_luxel([&](std::uint32_t luxel, std::uint32_t x, std::uint32_t y) {
      if ((sampled_.links[luxel] & 1) != 0 && (x + 1) % kPatchSide != 0) groups.join(luxel, luxel + 1);
      if ((sampled_.links[luxel] & 2) != 0 && (y + 1) % kPatchSide != 0) groups.join(luxel, luxel + chart.width);
    });
    for_each_luxel([&](std::uint32_t luxel, std::uint32_t x, std::uint32_t y) {
      const std::uint32_t head = groups.head_of(luxel);
      patch_of_[luxel] = head == luxel ? static_cast<std::uint32_t>(patches_.size()) : patch_of_[head];
      if (head == luxel) patches_.emplace_back();
      patches_[patch_of_[luxel]].box.add(Vector3<std::uint32_t>{x, y, 0});
    });
  }

  /// Returns where the next chart's start.
  std::size_t number_from(std::size_t first) {
    first_ = static_cast<std::uint32_t>(first);
    return first + patches_.size();
  }

  void make_surfaces(std::span<Surface> surfaces) {
    const Vec3 normal = normal_of(*chart_);
    std::vector<float> counts(patches_.size());
    for_each_luxel([&](std::uint32_t luxel, std::uint32_t x, std::uint32_t y) {
      Patch& patch = patches_[patch_of_[luxel]];
      Surface& surface = surfaces[first_ + patch_of_[luxel]];
      const Surface& owner = surfaces[sampled_.owners[luxel]];
      const Sample& sample = sampled_.samples[luxel];
      if (patch.samples.empty())
        surface = surface_of(patch, owner, Plane::through(sample.position.as<double>(), normal));
      patch.samples[patch.place_of(x, y)] = {sample.position, sample.normal, true, neighbor_of(luxel, x, y)};
      surface.albedo = surface.albedo + (owner.albedo - surface.albedo) * (1 / ++counts[patch_of_[luxel]]);
      // Only a flat surface passes over the lights behind its plane.
      if (dot(sample.normal.as<double>(), normal) < 0.9999) surface.corner_normals.resize(4, normal);
    });
    sampled_ = {};
  }

  [[nodiscard]] std::uint32_t surface_at(Vec3 point) const {
    const Vec2 place = chart_->place_of(point);
    const auto nearest = [](double at, std::uint32_t size) {
      return static_cast<std::size_t>(std::clamp(at + 0.5, 0.0, size - 1.0));
    };
    const std::uint32_t patch =
        patch_of_[nearest(place.y, chart_->height) * chart_->width + nearest(place.x, chart_->width)];
    return patch == kNone ? kNone : first_ + patch;
  }

  [[nodiscard]] ChartLight gather(std::span<const Lightmap> lightmaps) const {
    Lightmap whole;
    std::vector<Rgb>& luxels = whole.luxels_of(0, patch_of_.size());
    std::vector<Sample> samples(luxels.size());
    std::vector<bool> is_shown(luxels.size());
    for_each_luxel([&](std::uint32_t luxel, std::uint32_t x, std::uint32_t y) {
      is_shown[luxel] = samples[luxel].is_live = true;
      for (const Layer& layer : lightmaps[first_ + patch_of_[luxel]].layers)
        luxels[luxel] = luxels[luxel] + layer.luxels[patches_[patch_of_[luxel]].place_of(x, y)];
    });
    fill_dead_luxels({{}, {}, {}, chart_->width, chart_->height}, samples, whole);
    return {std::move(luxels), std::move(is_shown)};
  }

 private:
  /// Those that are live.
  template <class Visit>
  void for_each_luxel(Visit visit) const {
    for (std::uint32_t y = 0, luxel = 0; y < chart_->height; ++y) {
      for (std::uint32_t x = 0; x < chart_->width; ++x, ++luxel) {
        if ((sampled_.owners.empty() ? patch_of_ : sampled_.owners)[luxel] != kNone) visit(luxel, x, y);
      }
    }
  }

  Surface surface_of(Patch& patch, const Surface& like, const Plane& plane) const {
    LuxelGrid grid = grid_on(*chart_, plane);
    grid = {grid.at(patch.box.min.x, patch.box.min.y), grid.across, grid.down, patch.box.size().x + 1,
            patch.box.size().y + 1};
    patch.samples.resize(grid.size());
    const double right = grid.width - 0.5;
    const double bottom = grid.height - 0.5;
    return {.corners = {grid.at(-0.5, -0.5), grid.at(right, -0.5), grid.at(right, bottom), grid.at(-0.5, bottom)},
            .normal = plane.normal,
            .grid = grid,
            .shadow = {Shadow::kNoShadow},
            .is_two_sided = like.is_two_sided,
            .minimum = like.minimum,
            .samples = patch.samples.data()};
  }

  /// The patch across the side of its square, or across the corner, if nothing is in the way.
  [[nodiscard]] std::uint32_t neighbor_of(std::uint32_t luxel, std::uint32_t x, std::uint32_t y) const {
    std::uint32_t other = luxel;
    const auto cross_over = [&](std::uint32_t at, std::uint32_t step, int bit) {
      if ((at + 1) % kPatchSide == 0 && (sampled_.links[other] & bit) != 0) other += step;
      if (at > 0 && at % kPatchSide == 0 && (sampled_.links[other - step] & bit) != 0) other -= step;
    };
    cross_over(x, 1, 1);
    cross_over(y, chart_->width, 2);
    return other == luxel ? kNone : first_ + patch_of_[other];
  }

  const Chart* chart_ = nullptr;
  /// Until the surfaces are made.
  ChartSamples sampled_;
  std::vector<std::uint32_t> patch_of_;
  std::vector<Patch> patches_;
  /// The surface of the first patch.
  std::uint32_t first_ = 0;
};

std::vector<PatchedChart> patched_charts(const Scene& scene, const Charting& charting, const Context& context) {
  const Tracer tracer(scene);
  Progress progress(context, "placing luxels");
  std::vector<PatchedChart> charts(charting.members.size());
  parallel_blocks(charts.size(), 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Chart& chart = charting.lightmaps.charts[i];
      charts[i] = {chart, sample_chart(scene, tracer, chart, charting.members[i])};
    }
    progress.advance(static_cast<double>(end - begin) / static_cast<double>(charts.size()));
  });
  return charts;
}

}  // namespace

std::vector<ChartLight> light_charts(Scene scene, const Charting& charting, const Quality& quality,
                                     const Context& context) {
  std::vector<PatchedChart> charts = patched_charts(scene, charting, context);
  std::vector<const PatchedChart*> chart_of(scene.surfaces.size());
  std::size_t count = scene.surfaces.size();
  for (std::size_t i = 0; i < charts.size(); ++i) {
    for (const std::uint32_t member : charting.members[i]) chart_of[member] = &charts[i];
    count = charts[i].number_from(count);
  }
  scene.surfaces.resize(count);
  parallel_each(charts.size(), 16, [&](std::size_t i) { charts[i].make_surfaces(scene.surfaces); });
  scene.find_bouncer = [&](std::uint32_t surface, Vec3f point) {
    return chart_of[surface] == nullptr ? kNone : chart_of[surface]->surface_at(point.as<double>());
  };
  const std::vector<Lightmap> lightmaps = light_scene(scene, quality, context);
  std::vector<ChartLight> lights(charts.size());
  parallel_each(charts.size(), 16, [&](std::size_t i) { lights[i] = charts[i].gather(lightmaps); });
  return lights;
}

}  // namespace partita::lighting
