// Lights every surface of a scene.
#pragma once

#include "light/lightmap.h"
#include "light/samples.h"
#include "partita/context.h"

namespace partita::lighting {

/// One for each surface. The result does not depend on the number of threads.
std::vector<Lightmap> light_scene(const Scene& scene, const Quality& quality, const Context& context);

/// Luxels that are not live take the mean of their neighbours, ring by ring.
void fill_dead_luxels(const LuxelGrid& grid, std::span<const Sample> samples, Lightmap& lightmap);

}  // namespace partita::lighting
