// Which luxels of one surface each light reaches, with as few rays as will do.
#pragma once

#include <map>
#include <optional>

#include "light/samples.h"

namespace partita::lighting {

/// A light, as far as shadows go.
struct Target {
  /// A place; or for a sun, a direction.
  Vec3f place;
  bool is_sun = false;
  std::uint32_t channels = 1;
  std::uint32_t stride = 1;
  bool is_oversampled = false;
  /// For each luxel, what the light would give it. Where that is 0, the answer does not matter.
  std::span<const float> strengths{};
};

struct Exposure {
  /// The share of the luxel that is in no shadow.
  float share = 0;
  /// The share that is only in a switchable one, of `style`.
  float switched = 0;
  Style style = 0;
  bool is_known = false;

  bool operator==(const Exposure&) const = default;
};

class ShadowFinder {
 public:
  ShadowFinder(const Scene& scene, const Tracer& tracer, const Surface& surface, std::span<const Sample> samples,
               std::uint32_t oversampling);

  /// A row of luxels for each target. It lasts until the next call.
  std::span<const Exposure> find(std::span<const Target> targets);

 private:
  void trace_strided(std::span<const Target> targets);
  void trace_between(std::span<const Target> targets);
  void oversample(std::span<const Target> targets);
  std::vector<std::size_t> find_edges(std::span<const Target> targets);
  [[nodiscard]] Vec2 place_within(std::uint32_t luxel, std::uint32_t column, std::uint32_t row) const;
  std::span<const Sample> samples_within(std::uint32_t luxel);
  const std::vector<Surround>& surrounds(std::uint32_t stride);

  /// Its result, times `weight`, is added to an exposure at the next `flush`.
  void cast(const Target& target, Vec3f from, std::size_t exposure, float weight = 1);
  void flush();

  const Scene& scene_;
  const Tracer& tracer_;
  const Surface& surface_;
  /// Only for oversampling.
  std::optional<Sampler> sampler_;
  std::span<const Sample> samples_;
  std::uint32_t oversampling_;
  std::vector<std::vector<Sample>> finer_;
  /// One of the finer samples of each luxel.
  std::vector<Sample> scouts_;
  std::map<std::uint32_t, std::vector<Surround>> surrounds_;

  std::vector<Exposure> exposures_;
  std::vector<LightRay> rays_;
  std::vector<std::pair<std::size_t, float>> owners_;
  bool rays_are_to_suns_ = false;
  std::uint32_t channels_of_rays_ = 1;
};

}  // namespace partita::lighting
