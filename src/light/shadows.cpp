#include "light/shadows.h"

namespace partita::lighting {

ShadowFinder::ShadowFinder(const Scene& scene, const Tracer& tracer, const Surface& surface, const Sampler& sampler,
                           std::span<const Sample> samples, std::uint32_t oversampling)
    : scene_(scene),
      tracer_(tracer),
      surface_(surface),
      sampler_(sampler),
      samples_(samples),
      oversampling_(oversampling),
      finer_(oversampling > 1 ? samples.size() : 0) {}

std::span<const Exposure> ShadowFinder::find(std::span<const Target> targets) {
  exposures_.assign(targets.size() * samples_.size(), {});
  trace_strided(targets);
  trace_between(targets);
  if (oversampling_ > 1) oversample(targets);
  return exposures_;
}

const std::vector<Surround>& ShadowFinder::surrounds(std::uint32_t stride) {
  std::vector<Surround>& all = surrounds_[stride];
  if (all.empty()) all = surrounds_of(surface_.grid, stride);
  return all;
}

void ShadowFinder::trace_strided(std::span<const Target> targets) {
  for (std::size_t first = 0; const Target& target : targets) {
    const std::vector<Surround>& round = surrounds(target.stride);
    for (std::size_t luxel = 0; luxel < samples_.size(); ++luxel) {
      const bool matters = target.strengths[luxel] != 0;
      if (samples_[luxel].is_live && matters && round[luxel].is_self())
        cast(target, samples_[luxel].position, first + luxel);
    }
    first += samples_.size();
  }
  flush();
}

void ShadowFinder::trace_between(std::span<const Target> targets) {
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const Target& target = targets[index];
    if (target.stride == 1) continue;
    const std::vector<Surround>& round = surrounds(target.stride);
    const std::size_t first = index * samples_.size();
    for (std::size_t luxel = 0; luxel < samples_.size(); ++luxel) {
      const bool matters = target.strengths[luxel] != 0;
      if (!samples_[luxel].is_live || !matters || round[luxel].is_self()) continue;
      const Exposure guess = exposures_[first + round[luxel].luxels[0]];
      const auto agrees = [&](std::uint32_t other) {
        const Exposure& there = exposures_[first + other];
        return there.is_known && there.share == guess.share && there.style == guess.style;
      };
      if (std::ranges::all_of(round[luxel].luxels, agrees)) {
        exposures_[first + luxel] = guess;
      } else {
        cast(target, samples_[luxel].position, first + luxel);
      }
    }
  }
  flush();
}

bool ShadowFinder::is_on_an_edge(std::span<const Exposure> row, std::uint32_t luxel) const {
  const std::uint32_t width = surface_.grid.width;
  const std::uint32_t x = luxel % width;
  const std::uint32_t y = luxel / width;
  for (std::uint32_t down = std::max(y, 1U) - 1; down < std::min(y + 2, surface_.grid.height); ++down) {
    for (std::uint32_t across = std::max(x, 1U) - 1; across < std::min(x + 2, width); ++across) {
      const Exposure& other = row[down * width + across];
      if (other.is_known && other.share != row[luxel].share) return true;
    }
  }
  return false;
}

std::span<const Sample> ShadowFinder::samples_within(std::uint32_t luxel) {
  std::vector<Sample>& within = finer_[luxel];
  if (!within.empty()) return within;
  const auto place = [&](std::uint32_t middle, std::uint32_t step) {
    return middle - 0.5 + (step + 0.5) / oversampling_;
  };
  std::vector<Vec2> places;
  for (std::uint32_t i = 0; i < oversampling_ * oversampling_; ++i)
    places.push_back(
        {place(luxel % surface_.grid.width, i % oversampling_), place(luxel / surface_.grid.width, i / oversampling_)});
  within = sampler_.samples_at(places);
  std::erase_if(within, [](const Sample& sample) { return !sample.is_live; });
  if (within.empty()) within = {samples_[luxel]};
  return within;
}

void ShadowFinder::oversample(std::span<const Target> targets) {
  std::vector<std::uint32_t> edges;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    if (!targets[index].is_oversampled) continue;
    const std::span<Exposure> row = std::span(exposures_).subspan(index * samples_.size(), samples_.size());
    edges.clear();
    for (std::uint32_t luxel = 0; luxel < row.size(); ++luxel) {
      if (row[luxel].is_known && is_on_an_edge(row, luxel)) edges.push_back(luxel);
    }
    for (const std::uint32_t luxel : edges) {
      row[luxel].share = 0;
      const std::span<const Sample> within = samples_within(luxel);
      for (const Sample& sample : within)
        cast(targets[index], sample.position, index * samples_.size() + luxel,
             1.0F / static_cast<float>(within.size()));
    }
  }
  flush();
}

void ShadowFinder::cast(const Target& target, Vec3f from, std::size_t exposure, float weight) {
  constexpr float kShortOfLamp = 0.9999F;  // It may stand on a face.
  constexpr std::size_t kMostWaiting = 1024;
  if (target.is_sun != rays_are_to_suns_ || target.channels != channels_of_rays_ || rays_.size() == kMostWaiting)
    flush();
  rays_are_to_suns_ = target.is_sun;
  channels_of_rays_ = target.channels;
  rays_.push_back(target.is_sun ? LightRay{from, target.place, 1e30F}
                                : LightRay{from, target.place - from, kShortOfLamp});
  owners_.emplace_back(exposure, weight);
}

void ShadowFinder::flush() {
  const Looker looker{surface_.group, channels_of_rays_};
  // Under a sky of faces, what is behind the nearest of them does not count.
  const bool seeks_sky = rays_are_to_suns_ && !scene_.is_in_the_open;
  seeks_sky ? tracer_.find_nearest(rays_, looker) : tracer_.find_any(rays_, looker);
  for (std::size_t i = 0; i < rays_.size(); ++i) {
    const std::uint32_t hit = rays_[i].hit;
    Exposure& exposure = exposures_[owners_[i].first];
    exposure.is_known = true;
    if (seeks_sky ? hit == kNone || scene_.surfaces[hit].shadow.kind != Shadow::kSky : hit != kNone) continue;
    exposure.share += owners_[i].second;
    exposure.style = std::max(exposure.style, rays_[i].style);
  }
  rays_.clear();
  owners_.clear();
}

}  // namespace partita::lighting
