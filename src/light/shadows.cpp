#include "light/shadows.h"

#include <utility>

namespace partita::lighting {
namespace {

/// `exposure` is in one of many rows of luxels, and so are those that are visited. It is among them.
template <class Visit>
void for_each_round(const LuxelGrid& grid, std::size_t exposure, Visit visit) {
  const std::size_t luxel = exposure % grid.size();
  const std::size_t x = luxel % grid.width;
  const std::size_t y = luxel / grid.width;
  for (std::size_t row = y - (y > 0 ? 1 : 0); row <= y + 1 && row < grid.height; ++row) {
    for (std::size_t column = x - (x > 0 ? 1 : 0); column <= x + 1 && column < grid.width; ++column)
      visit(exposure - luxel + row * grid.width + column);
  }
}

}  // namespace

ShadowFinder::ShadowFinder(const Scene& scene, const Tracer& tracer, const Surface& surface,
                           std::span<const Sample> samples, std::uint32_t oversampling)
    : scene_(scene),
      tracer_(tracer),
      surface_(surface),
      samples_(samples),
      oversampling_(surface.is_probe() ? 1 : oversampling) {}

std::span<const Exposure> ShadowFinder::find(std::span<const Target> targets) {
  exposures_.assign(targets.size() * samples_.size(), {});
  trace_strided(targets);
  trace_between(targets);
  if (oversampling_ > 1 && std::ranges::any_of(targets, &Target::is_oversampled)) oversample(targets);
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
        return there.is_known && there == guess;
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

Vec2 ShadowFinder::place_within(std::uint32_t luxel, std::uint32_t column, std::uint32_t row) const {
  const auto along = [&](std::uint32_t middle, std::uint32_t step) {
    return middle - 0.5 + (step % oversampling_ + 0.5) / oversampling_;
  };
  return {along(luxel % surface_.grid.width, column), along(luxel / surface_.grid.width, row)};
}

std::span<const Sample> ShadowFinder::samples_within(std::uint32_t luxel) {
  std::vector<Sample>& within = finer_[luxel];
  if (!within.empty()) return within;
  std::vector<Vec2> places;
  for (std::uint32_t i = 0; i < oversampling_ * oversampling_; ++i)
    places.push_back(place_within(luxel, i, i / oversampling_));
  within = sampler_->samples_at(places);  // NOLINT(bugprone-unchecked-optional-access)
  std::erase_if(within, [](const Sample& sample) { return !sample.is_live; });
  if (within.empty()) within = {samples_[luxel]};
  return within;
}

// A thin shadow may fall between the middles of luxels. So each also sends a ray from a scout, whose place within it
// changes along every row, column and diagonal.
std::vector<std::size_t> ShadowFinder::find_edges(std::span<const Target> targets) {
  const std::size_t size = samples_.size();
  if (!sampler_) {
    std::vector<Vec2> places;
    for (std::uint32_t y = 0, luxel = 0; y < surface_.grid.height; ++y) {
      for (std::uint32_t x = 0; x < surface_.grid.width; ++x)
        places.push_back(place_within(luxel++, x + y, x + (oversampling_ - 1) * y + (x + y) / oversampling_));
    }
    scouts_ = sampler_.emplace(scene_, tracer_, surface_).samples_at(places);
    finer_.resize(size);
  }
  const std::size_t count = exposures_.size();
  exposures_.resize(2 * count);
  std::vector<std::size_t> edges;
  for (std::size_t first = 0; const Target& target : targets) {
    const std::span<const Exposure> row = std::span(exposures_).subspan(first, target.is_oversampled ? size : 0);
    const auto known = std::ranges::find_if(row, &Exposure::is_known);
    const bool is_even = std::ranges::all_of(row, [&](const Exposure& one) { return !one.is_known || one == *known; });
    for (std::size_t luxel = 0; luxel < row.size(); ++luxel) {
      if (!row[luxel].is_known) continue;
      bool differs = false;
      if (!is_even)
        for_each_round(surface_.grid, luxel,
                       [&](std::size_t other) { differs |= row[other].is_known && row[other] != row[luxel]; });
      if (differs) edges.push_back(first + luxel);
      if (!differs && scouts_[luxel].is_live) cast(target, scouts_[luxel].position, count + first + luxel);
    }
    first += size;
  }
  flush();
  for (std::size_t at = 0; at < count; ++at) {
    if (exposures_[count + at].is_known && exposures_[count + at] != exposures_[at]) edges.push_back(at);
  }
  exposures_.resize(count);
  return edges;
}

// An edge is followed from each luxel that it proves to cross.
void ShadowFinder::oversample(std::span<const Target> targets) {
  constexpr float kRounding = 1e-3F;
  std::vector<std::size_t> edges = find_edges(targets);
  std::vector<bool> is_found(exposures_.size());
  for (const std::size_t at : edges) is_found[at] = true;
  while (!edges.empty()) {
    for (const std::size_t at : edges) {
      exposures_[at] = {};
      const std::span<const Sample> within = samples_within(static_cast<std::uint32_t>(at % samples_.size()));
      for (const Sample& sample : within)
        cast(targets[at / samples_.size()], sample.position, at, 1.0F / static_cast<float>(within.size()));
    }
    flush();
    for (const std::size_t at : std::exchange(edges, {})) {
      const float most = std::max(exposures_[at].share, exposures_[at].switched);
      if (most == 0 || most > 1 - kRounding) continue;
      for_each_round(surface_.grid, at, [&](std::size_t other) {
        if (exposures_[other].is_known && !is_found[other]) is_found[edges.emplace_back(other)] = true;
      });
    }
  }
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
    (rays_[i].style == 0 ? exposure.share : exposure.switched) += owners_[i].second;
    exposure.style = std::max(exposure.style, rays_[i].style);
  }
  rays_.clear();
  owners_.clear();
}

}  // namespace partita::lighting
