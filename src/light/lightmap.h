// The light on one surface.
#pragma once

#include <algorithm>
#include <vector>

#include "light/scene.h"

namespace partita::lighting {

struct Layer {
  Style style = 0;
  /// Row by row.
  std::vector<Rgb> luxels;
};

/// A layer for each style that reaches the surface.
struct Lightmap {
  std::vector<Layer> layers;

  std::vector<Rgb>& luxels_of(Style style, std::size_t size) {
    const auto layer = std::ranges::find(layers, style, &Layer::style);
    return (layer != layers.end() ? *layer : layers.emplace_back(Layer{style, std::vector<Rgb>(size)})).luxels;
  }
};

}  // namespace partita::lighting
