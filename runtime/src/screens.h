// The quick way to learn that a ray is blocked: it goes well within one of the large walls round its start.
#pragma once

#include "along.h"
#include "floats4.h"
#include "partita/runtime/index_records.h"

namespace partita::detail {

/// One coordinate of a ray.
struct RayAlong {
  float from;
  float motion;
};

/// A bit for each. The first coordinate is the one that they are square to.
[[gnu::always_inline]] inline std::uint32_t screens_hit(const FourScreens& four, const std::array<RayAlong, 3>& ray,
                                                        float margin, float span) {
  const float slowness = 1 / ray[0].motion;
  const Floats4 time = (Floats4::at(four.place) - Floats4::all(ray[0].from)) * Floats4::all(slowness);
  // How long the ray is near the plane, or a time that floats can still tell from 0.
  const float doubt = margin * std::abs(slowness) + 1e-36F;
  const auto beyond_edge = [&](std::size_t way) {
    const Floats4 start = Floats4::all(ray[way + 1].from) - Floats4::at(four.middle[way]);
    return magnitude(start + Floats4::all(ray[way + 1].motion) * time) - Floats4::at(four.half_size[way]);
  };
  return bits_not_over(greater(beyond_edge(0), beyond_edge(1)), Floats4::all(-doubt * span)) &
         bits_not_over(Floats4::all(doubt), lesser(time, Floats4::all(1) - time));
}

/// In the tree's coordinates. `span` is at least the length of `motion`. False says nothing.
[[gnu::always_inline]] inline bool hits_any(const Screens& screens, Vec3f from, Vec3f motion, float span,
                                            float index_margin) {
  const float margin = index_margin + 0x1p-20F * span_of(from);
  const RayAlong x{from.x, motion.x};
  const RayAlong y{from.y, motion.y};
  const RayAlong z{from.z, motion.z};
  return (screens_hit(screens[0], {x, y, z}, margin, span) | screens_hit(screens[1], {y, z, x}, margin, span) |
          screens_hit(screens[2], {z, x, y}, margin, span)) != 0;
}

}  // namespace partita::detail
