#include "light/bounce.h"

#include <numbers>

#include "light/dirt.h"

namespace partita::lighting {
namespace {

constexpr std::size_t kLookoutsAtOnce = 16;

/// A spiral that is denser towards the normal, so that each counts the same. Neighbours in the list are near each
/// other. Every surface uses the same ones: random ones would show as blotches and seams.
std::vector<Vec3f> gathering_directions(std::uint32_t count) {
  std::vector<Vec3f> directions;
  for (std::uint32_t i = 0; i < count; ++i) {
    const double radius = std::sqrt((i + 0.5) / count);
    const double turn = 2 * std::numbers::pi * std::numbers::phi * i;
    directions.push_back(
        Vec3{radius * std::cos(turn), radius * std::sin(turn), std::sqrt(1 - radius * radius)}.as<float>());
  }
  std::ranges::stable_sort(directions, {}, [](Vec3f way) {
    return std::tuple(way.x > 0, way.y > 0, std::abs(way.x) > std::abs(way.y), way.z);
  });
  return directions;
}

/// The live luxel nearest to the middle of each square of a coarse lattice. On its edges they would stand in corners,
/// and make all the surface too dark; so one that has come back to an edge counts as farther.
std::vector<std::uint32_t> choose_lookouts(const Surface& surface, std::uint32_t stride,
                                           std::span<const Sample> samples) {
  const LuxelGrid& grid = surface.grid;
  const auto has_come_back = [&](std::uint32_t column, std::uint32_t row) {
    const Vec3 moved = samples[row * grid.width + column].position.as<double>() - grid.at(column, row);
    return surface.samples == nullptr && length(cross(moved, surface.normal)) > grid.spacing() / 100;
  };
  const auto places_along = [&](std::uint32_t size) {
    const std::uint32_t count = std::max((size + stride - 2) / stride, 1U);
    std::vector<double> places;
    for (std::uint32_t i = 0; i < count; ++i) places.push_back((size - 1) * (i + 0.5) / count);
    return places;
  };
  std::vector<std::uint32_t> chosen;
  for (const double y : places_along(grid.height)) {
    for (const double x : places_along(grid.width)) {
      const auto from = [&](double middle) { return static_cast<std::uint32_t>(std::max(middle - stride, 0.0)); };
      std::pair<double, std::uint32_t> best{Box::kFar, kNone};
      for (std::uint32_t row = from(y); row < grid.height && row <= y + stride; ++row) {
        for (std::uint32_t column = from(x); column < grid.width && column <= x + stride; ++column) {
          const std::uint32_t luxel = row * grid.width + column;
          const double distance = length(Vec2{column - x, row - y});
          if (samples[luxel].is_live && distance <= best.first)
            best = std::min(best, {distance + (has_come_back(column, row) ? 1 : 0), luxel});
        }
      }
      if (best.second != kNone) chosen.push_back(best.second);
    }
  }
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen;
}

/// Makes a row of rays for each direction, one from each lookout: parallel rays are traced far faster together than
/// those of one point. A ray's `hit` is the surface that bounces light back along it, or kNone.
void find_bouncers(const Scene& scene, const Tracer& tracer, const Surface& surface, std::span<const Sample> samples,
                   std::span<const std::uint32_t> lookouts, std::span<const Vec3f> directions,
                   std::vector<LightRay>& rays) {
  rays.resize(lookouts.size() * directions.size() * (surface.is_two_sided ? 2 : 1));
  for (std::size_t lane = 0; lane < lookouts.size(); ++lane) {
    const Sample& sample = samples[lookouts[lane]];
    const Vec3f right = about_normal({1, 0, 0}, sample.normal);
    const Vec3f up = cross(sample.normal, right);
    std::size_t at = lane;
    for (int side = 1; side >= (surface.is_two_sided ? -1 : 1); side -= 2) {
      for (const Vec3f way : directions) {
        rays[at] = {sample.position, right * way.x + up * way.y + sample.normal * (way.z * static_cast<float>(side)),
                    1e30F};
        at += lookouts.size();
      }
    }
  }
  tracer.find_nearest(rays, {surface.group, 1});
  for (LightRay& ray : rays) {
    if (ray.hit != kNone && dot(scene.surfaces[ray.hit].normal.as<float>(), ray.direction) > 0) ray.hit = kNone;
    if (ray.hit != kNone && scene.find_bouncer)
      ray.hit = scene.find_bouncer(ray.hit, ray.from + ray.direction * ray.reach);
    if (ray.hit != kNone && scene.surfaces[ray.hit].albedo == Rgb{}) ray.hit = kNone;
  }
}

/// And some that are farther.
template <class Visit>
void for_each_luxel_near(const LuxelGrid& grid, Vec3 point, double reach, Visit visit) {
  if (grid.size() == 1) return visit(0);
  const Vec3 area = cross(grid.across, grid.down);
  const auto range_along = [&](Vec3 dual, std::uint32_t size) {
    const double middle = dot(point - grid.first, dual) / dot(area, area);
    const double half = reach * length(dual) / dot(area, area);
    return std::pair(static_cast<std::size_t>(std::clamp(middle - half, 0.0, 1.0 * size)),
                     static_cast<std::size_t>(std::clamp(middle + half + 2, 0.0, 1.0 * size)));
  };
  const auto [left, right] = range_along(cross(grid.down, area), grid.width);
  const auto [top, bottom] = range_along(cross(area, grid.across), grid.height);
  for (std::size_t y = top; y < bottom; ++y) {
    for (std::size_t x = left; x < right; ++x) visit(y * grid.width + x);
  }
}

}  // namespace

Outlook::Outlook(const Scene& scene, const Quality& quality, const Tracer& tracer, const BouncePoints& points,
                 const Surface& surface, std::span<const Sample> samples) {
  const std::uint32_t stride = quality.stride_on(surface.grid, quality.bounce_stride);
  reach_ = static_cast<float>(stride * surface.grid.spacing() * 1.5 + scene.lift);
  for (const Sample& sample : samples) {
    const bool is_level =
        sample.neighbor != kNone && dot(scene.surfaces[sample.neighbor].normal, surface.normal) > 0.999;
    if (is_level && &scene.surfaces[sample.neighbor] != &surface &&
        std::ranges::find(neighbors_, sample.neighbor) == neighbors_.end())
      neighbors_.push_back(sample.neighbor);
  }
  thread_local std::vector<Vec3f> directions;
  if (directions.size() != quality.bounce_rays) directions = gathering_directions(quality.bounce_rays);
  // For each surface, where its share is in the list, if that agrees.
  thread_local std::vector<std::uint32_t> places;
  places.resize(scene.surfaces.size());
  // What is lit from both sides turns no slant to any of it.
  const float weight = (surface.is_two_sided ? 2.0F : 1.0F) / static_cast<float>(directions.size());
  const std::vector<std::uint32_t> chosen = choose_lookouts(surface, stride, samples);
  thread_local std::vector<LightRay> rays;
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    const std::size_t lane = index % kLookoutsAtOnce;
    const std::size_t lanes = std::min(kLookoutsAtOnce, chosen.size() - (index - lane));
    if (lane == 0)
      find_bouncers(scene, tracer, surface, samples, std::span(chosen).subspan(index, lanes), directions, rays);
    const std::size_t first = shares_.size();
    for (std::size_t i = lane; i < rays.size(); i += lanes) {
      const std::uint32_t hit = rays[i].hit;
      if (hit == kNone) continue;
      std::uint32_t& place = places[hit];
      if (place < first || place >= shares_.size() || shares_[place].surface != hit) {
        place = static_cast<std::uint32_t>(shares_.size());
        shares_.push_back({hit, 0});
      }
      shares_[place].weight += weight;
    }
    const Sample& sample = samples[chosen[index]];
    for (Share& share : std::span(shares_).subspan(first))
      share.weight *= points.gain(share.surface, sample, surface.is_two_sided);
    lookouts_.push_back({sample.position, shares_.size()});
  }
  shares_.shrink_to_fit();
}

void Outlook::look(std::span<const Glow> glows) {
  seen_ = {};
  for (std::size_t lookout = 0, share = 0; lookout < lookouts_.size(); ++lookout) {
    for (; share < lookouts_[lookout].end; ++share) {
      for (const auto& [style, color] : glows[shares_[share].surface]) {
        Rgb& sum = seen_.luxels_of(style, lookouts_.size())[lookout];
        sum = sum + color * shares_[share].weight;
      }
    }
  }
}

void Outlook::spread(const Scene& scene, const Surface& surface, std::span<const Outlook> all,
                     std::span<const Sample> samples, std::span<const float> dirt, Lightmap& lightmap) const {
  if (lookouts_.empty()) return;
  std::vector<float> totals(samples.size());
  Lightmap spread;
  const auto add_from = [&](const Outlook& outlook) {
    for (std::size_t lookout = 0; lookout < outlook.lookouts_.size(); ++lookout) {
      const Vec3f middle = outlook.lookouts_[lookout].position;
      for_each_luxel_near(surface.grid, middle.as<double>(), reach_, [&](std::size_t luxel) {
        const Vec3f apart = samples[luxel].position - middle;
        const float nearness = 1 - dot(apart, apart) / (reach_ * reach_);
        if (nearness <= 0) return;
        const float weight = nearness * nearness * nearness;
        totals[luxel] += weight;
        for (const Layer& layer : outlook.seen_.layers) {
          Rgb& sum = spread.luxels_of(layer.style, samples.size())[luxel];
          sum = sum + layer.luxels[lookout] * weight;
        }
      });
    }
  };
  add_from(*this);
  for (const std::uint32_t neighbor : neighbors_) add_from(all[neighbor]);
  for (const Layer& layer : spread.layers) {
    std::vector<Rgb>& luxels = lightmap.luxels_of(layer.style, samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (!samples[i].is_live || totals[i] == 0) continue;
      luxels[i] = luxels[i] + layer.luxels[i] * ((dirt.empty() ? 1 : left_by(dirt[i], scene.bounce_dirt)) / totals[i]);
    }
  }
}

Glow glow_of(const Scene& scene, const Surface& surface, std::span<const Sample> samples, const Lightmap& landed) {
  Glow glow;
  const auto live = static_cast<float>(std::ranges::count_if(samples, &Sample::is_live));
  for (const Layer& layer : landed.layers) {
    if (live == 0 || (layer.style != 0 && !scene.bounces_all_styles)) continue;
    Rgb sum;
    for (const Rgb luxel : layer.luxels) sum = sum + luxel;
    if (const Rgb color = filtered(sum, surface.albedo) * (1 / live); color != Rgb{})
      glow.emplace_back(layer.style, color);
  }
  return glow;
}

}  // namespace partita::lighting
