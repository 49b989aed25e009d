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

}  // namespace partita::lighting
