// Lights every surface of a scene.
#pragma once

#include "light/lightmap.h"
#include "partita/context.h"

namespace partita::lighting {

/// One for each surface. The result does not depend on the number of threads.
std::vector<Lightmap> light_scene(const Scene& scene, const Quality& quality, const Context& context);

}  // namespace partita::lighting
