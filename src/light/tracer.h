// Rays against the surfaces that cast shadows, sixteen at a time, through Embree.
#pragma once

#include <memory>
#include <span>

#include "light/scene.h"

namespace partita::lighting {

struct LightRay {
  Vec3f from;
  Vec3f direction;
  /// In multiples of `direction`. Tracing shortens it to the nearest hit.
  float reach = 1;
  /// The surface of that hit, or kNone. `find_any` gives 0 for any.
  std::uint32_t hit = kNone;
  /// Of the nearest switchable shadow that it passed.
  Style style = 0;
};

/// Who casts the rays, which decides what stops them.
struct Looker {
  std::uint32_t group = 0;
  std::uint32_t channels = 1;
};

/// Safe on many threads. Rays that are near in the list should be near in space. One with a number that is not
/// finite, or is over 1e18, meets nothing.
class Tracer {
 public:
  /// `scene` must outlive it.
  explicit Tracer(const Scene& scene);
  ~Tracer();
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  void find_nearest(std::span<LightRay> rays, Looker looker) const;
  void find_any(std::span<LightRay> rays, Looker looker) const;

 private:
  struct Embree;
  std::unique_ptr<Embree> embree_;
};

}  // namespace partita::lighting
