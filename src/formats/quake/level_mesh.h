// A compiled level's faces as a mesh.
#pragma once

#include "formats/quake/level_parts.h"
#include "partita/mesh.h"

namespace partita::quake {

struct PlacedFace {
  std::uint32_t face;
  Vec3 origin;
};

/// `placed` gets an entry for each of its faces. If `only_seen`, triggers and models that nothing uses are left out.
Mesh mesh_of_level(const Bsp& bsp, const std::vector<Entity>& entities, bool only_seen,
                   std::vector<PlacedFace>& placed);

}  // namespace partita::quake
