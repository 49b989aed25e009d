// Light that comes straight from lamps and suns.
#pragma once

#include "light/lightmap.h"
#include "light/shadows.h"

namespace partita::lighting {

/// Which lights: the order in which they are applied.
enum class Stage { kAdding, kRaising, kTakingAway };

Stage stage_of(const Source& source, bool is_minimum = false);

/// Lights one surface. `dirt` is empty, or has a value for each sample.
class DirectLighter {
 public:
  DirectLighter(const Scene& scene, const Quality& quality, const Tracer& tracer, std::size_t surface,
                std::span<const Sample> samples, std::span<const float> dirt);

  void apply(Stage stage, Lightmap& lightmap);

 private:
  [[nodiscard]] bool may_reach(const Lamp& lamp) const;
  /// Appends what it would give each sample. Returns the most of that, or 0 after appending nothing.
  float add_strengths(const Lamp& lamp);
  [[nodiscard]] float strength_at(const Lamp& lamp, Vec3f position, const Sample& sample, float range) const;
  [[nodiscard]] float slant_factor(const Source& source, Vec3f towards, Vec3f normal) const;
  void queue(const Source& source, Target target, Stage stage, Lightmap& lightmap);
  void flush(Stage stage, Lightmap& lightmap);

  const Scene& scene_;
  const Surface& surface_;
  std::span<const Sample> samples_;
  std::span<const float> dirt_;
  Boxf box_;
  SurfaceSight sight_;
  std::uint32_t soft_stride_;
  std::uint32_t dim_stride_;
  ShadowFinder shadows_;

  std::vector<const Source*> sources_;
  std::vector<Target> targets_;
  std::vector<float> strengths_;
};

}  // namespace partita::lighting
