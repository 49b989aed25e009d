// Puts the hulls of all models into the lumps of one level, sharing what they can.
#pragma once

#include <span>

#include "pipelines/quake/clip_hull.h"
#include "pipelines/quake/drawn_hull.h"

namespace partita::quake {

struct CompiledModel {
  DrawnHull drawn;
  std::array<ClipHull, kHullBoxes.size()> clip;
};

/// All but the textures: `texture_names` gets those that the texinfos number.
Bsp assemble(const Scene& scene, std::span<const CompiledModel> models, std::vector<std::string>& texture_names);

/// Adds the BSPX lump of brushes.
void list_brushes(const Scene& scene, Bsp& bsp);

}  // namespace partita::quake
