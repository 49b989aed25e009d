// Packing charts into one image.
#pragma once

#include "partita/lightmaps.h"

namespace partita::lighting {

/// Gives each chart a place, with a luxel of its own all round it, and the atlas its size.
void place_charts(Lightmaps& lightmaps);

/// Makes the luxels. `color_at(chart, x, y)` gives three bytes, and is called on many threads. A chart's edge is
/// repeated round it, so that no filtering of the full-size image mixes two charts.
void paint_charts(Lightmaps& lightmaps,
                  const std::function<Vector3<std::uint8_t>(std::size_t, std::uint32_t, std::uint32_t)>& color_at);

}  // namespace partita::lighting
