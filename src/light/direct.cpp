#include "light/direct.h"

#include "light/dirt.h"
#include "vis/bit_rows.h"

namespace partita::lighting {
namespace {

/// Lights this many times the least that counts have shadows that can be seen.
constexpr float kDim = 256;

inline float faded(const Lamp& lamp, float distance, float range) {
  if (distance > lamp.cutoff) return 0;
  const float far = std::max(distance / range, 1e-3F);
  switch (lamp.falloff) {
    case Lamp::kLinear:
      return std::max(1 - far, 0.0F);
    case Lamp::kInverse:
      return 1 / far;
    case Lamp::kInverseSquare:
      return 1 / (far * far);
    case Lamp::kSoftInverseSquare:
      return 1 / ((1 + far) * (1 + far));
    case Lamp::kCappedInverseSquare:
      return 1 / std::max(far * far, 1.0F);
    case Lamp::kEven:
      break;
  }
  return 1;
}

float in_beam(const Lamp& lamp, float cosine) {
  if (lamp.beam == Lamp::kCone) {
    if (cosine >= lamp.inner_cone) return 1;
    return cosine <= lamp.outer_cone ? 0 : (cosine - lamp.outer_cone) / (lamp.inner_cone - lamp.outer_cone);
  }
  if (lamp.beam == Lamp::kAllRound) return 1;
  if (lamp.beam == Lamp::kCosine) return std::max(cosine, 0.0F);
  constexpr float kLevel = -0.01F;  // It lights its own plane too.
  return cosine < kLevel ? 0 : (1 + cosine) / 2;
}

}  // namespace

Stage stage_of(const Source& source, bool is_minimum) {
  if (is_minimum) return Stage::kRaising;
  return brightest(source.color) >= brightest(-source.color) ? Stage::kAdding : Stage::kTakingAway;
}

DirectLighter::DirectLighter(const Scene& scene, const Quality& quality, const Tracer& tracer, std::size_t surface,
                             std::span<const Sample> samples, std::span<const float> dirt)
    : scene_(scene),
      surface_(scene.surfaces[surface]),
      samples_(samples),
      dirt_(dirt),
      soft_stride_(quality.stride_on(surface_.grid, quality.soft_stride)),
      dim_stride_(quality.stride_on(surface_.grid, 2 * quality.soft_stride)),
      shadows_(scene, tracer, surface_, samples, quality.oversampling) {
  for (const Sample& sample : samples) {
    if (sample.is_live) box_.add(sample.position);
  }
  if (scene.find_sight) scene.find_sight(surface, sight_);
}

bool DirectLighter::may_reach(const Lamp& lamp) const {
  const bool is_flat = !surface_.is_two_sided && surface_.corner_normals.empty() && !lamp.is_minimum;
  if ((lamp.channels & surface_.channels) == 0 ||
      (is_flat && dot(lamp.position - surface_.corners[0], surface_.normal) < 0))
    return false;
  const Vec3f gap = absolute(lamp.position.as<float>() - box_.center()) - box_.size() * 0.5F;
  const float distance = length(Vec3f{std::max(gap.x, 0.0F), std::max(gap.y, 0.0F), std::max(gap.z, 0.0F)});
  return faded(lamp, distance, lamp.range) * brightest(absolute(lamp.color)) > scene_.least_light;
}

float DirectLighter::slant_factor(const Source& source, Vec3f towards, Vec3f normal) const {
  const float cosine = surface_.is_probe() ? brightest(absolute(towards)) : dot(towards, normal);
  return 1 - source.slant_share +
         source.slant_share * (surface_.is_two_sided ? std::abs(cosine) : std::max(cosine, 0.0F));
}

inline float DirectLighter::strength_at(const Lamp& lamp, Vec3f position, const Sample& sample, float range) const {
  const Vec3f offset = position - sample.position;
  const float distance = std::max(length(offset), 1e-20F);
  const Vec3f towards = offset * (1 / distance);
  if (!sample.is_live || !(dot(towards, sample.normal) >= 0 || surface_.is_two_sided || lamp.is_minimum)) return 0;
  return faded(lamp, distance, range) * in_beam(lamp, -dot(towards, lamp.aim.as<float>())) *
         slant_factor(lamp, towards, sample.normal);
}

float DirectLighter::add_strengths(const Lamp& lamp) {
  const Vec3f position = lamp.position.as<float>();
  const auto parts = static_cast<float>(lamp.parts);
  const float near_squared = 64 * dot(lamp.half_length, lamp.half_length);
  const float least = scene_.least_light / brightest(absolute(lamp.color));
  float most = 0;
  for (const Sample& sample : samples_) {
    float strength = 0;
    if (lamp.parts > 1 && dot(position - sample.position, position - sample.position) < near_squared) {
      for (std::uint32_t part = 0; part < lamp.parts; ++part) {
        const Vec3f place = position + lamp.half_length * (static_cast<float>(2 * part + 1) / parts - 1);
        strength += strength_at(lamp, place, sample, lamp.range / std::sqrt(parts));
      }
    } else {
      strength = strength_at(lamp, position, sample, lamp.range);
    }
    most = std::max(most, strengths_.emplace_back(strength > least ? strength : 0));
  }
  if (most == 0) strengths_.resize(strengths_.size() - samples_.size());
  return most * brightest(absolute(lamp.color));
}

void DirectLighter::apply(Stage stage, Lightmap& lightmap) {
  if (box_.empty() || !surface_.takes_light) return;
  const auto add_lamp = [&](std::size_t index) {
    const Lamp& lamp = scene_.lamps[index];
    if (!may_reach(lamp) || stage_of(lamp, lamp.is_minimum) != stage) return;
    const float most = add_strengths(lamp);
    if (most == 0) return;
    const bool is_dim = most < kDim * scene_.least_light;
    const std::uint32_t stride = is_dim ? dim_stride_ : lamp.is_soft ? soft_stride_ : 1;
    queue(lamp, {lamp.position.as<float>(), false, lamp.shadow_channels, stride, !is_dim && !lamp.is_soft}, stage,
          lightmap);
  };
  for_each_bit(sight_.lamps, add_lamp);
  for (std::size_t index = 0; sight_.lamps.empty() && index < scene_.lamps.size(); ++index) add_lamp(index);
  flush(stage, lightmap);
  if (!sight_.has_sky || (surface_.channels & 1) == 0) return;
  for (const Sun& sun : scene_.suns) {
    const bool is_flat = !surface_.is_two_sided && surface_.corner_normals.empty();
    if (stage_of(sun) != stage || (is_flat && dot(sun.direction, surface_.normal) < -0.01)) continue;
    for (const Sample& sample : samples_)
      strengths_.push_back(slant_factor(sun, sun.direction.as<float>(), sample.normal));
    queue(sun, {sun.direction.as<float>(), true, 1, sun.is_soft ? soft_stride_ : 1, !sun.is_soft}, stage, lightmap);
  }
  flush(stage, lightmap);
}

void DirectLighter::queue(const Source& source, Target target, Stage stage, Lightmap& lightmap) {
  constexpr std::size_t kMostWaiting = 1 << 14;
  sources_.push_back(&source);
  targets_.push_back(target);
  if (strengths_.size() >= kMostWaiting) flush(stage, lightmap);
}

void DirectLighter::flush(Stage stage, Lightmap& lightmap) {
  const std::size_t size = samples_.size();
  for (std::size_t i = 0; i < targets_.size(); ++i)
    targets_[i].strengths = std::span(strengths_).subspan(i * size, size);
  const std::span<const Exposure> exposures = shadows_.find(targets_);
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    const Source& source = *sources_[i];
    for (std::size_t luxel = 0; luxel < size; ++luxel) {
      const Exposure& exposure = exposures[i * size + luxel];
      const auto add = [&](Style style, float share) {
        const float left = dirt_.empty() ? 1 : left_by(dirt_[luxel], source.dirt);
        const Rgb light = source.color * (strengths_[i * size + luxel] * share * left);
        Rgb& sum = lightmap.luxels_of(style, size)[luxel];
        sum = stage == Stage::kRaising ? brighter_of(sum, light) : sum + light;
      };
      const float own = exposure.share + (source.style != 0 ? exposure.switched : 0);
      if (own != 0) add(source.style, own);
      if (source.style == 0 && exposure.switched != 0) add(exposure.style, exposure.switched);
    }
  }
  sources_.clear();
  targets_.clear();
  strengths_.clear();
}

}  // namespace partita::lighting
