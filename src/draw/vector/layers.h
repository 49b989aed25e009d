// The painting order of translucent facets.
//
// A patch is painted whole, after those that it overlaps and is in front of. Only patches that cross, or overlap in a
// cycle, have no such order. They go into a BSP tree, and their fragments are joined again wherever its order allows.
#pragma once

#include <cstdint>
#include <vector>

#include "base/progress.h"
#include "draw/vector/facets.h"

namespace partita::draw {

struct Layers {
  /// Whole facets and fragments, in painting order.
  Facets facets;
  /// For each of them, its layer. A layer is one shape: facets of one patch that do not overlap.
  std::vector<std::uint32_t> layer_of;
  /// For each layer.
  std::vector<std::uint32_t> patches;
};

/// `facets` are from `triangles`, and `patches` has an entry for each.
[[nodiscard]] Layers sort_into_layers(const Facets& facets, std::span<const std::uint32_t> patches,
                                      const Polygons& triangles, const Viewport& viewport, Progress& progress);

}  // namespace partita::draw
