// Dirt: how shut in each luxel is, from 0 to 1.
#pragma once

#include "light/samples.h"

namespace partita::lighting {

std::vector<float> find_dirt(const Scene& scene, const Quality& quality, const Tracer& tracer, const Surface& surface,
                             std::span<const Sample> samples);

/// The share of a light that the dirt leaves.
inline float left_by(float dirt, DirtResponse response) {
  return 1 - std::min(1.0F, response.scale * (response.gain == 1 ? dirt : std::pow(dirt, response.gain)));
}

/// `local` has its z along the normal.
inline Vec3f about_normal(Vec3f local, Vec3f normal) {
  const Vec3f right = perpendicular_to(normal.as<double>()).as<float>();
  return right * local.x + cross(normal, right) * local.y + normal * local.z;
}

}  // namespace partita::lighting
