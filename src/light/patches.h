// Lights charts. Each is divided into patches, which are lit as surfaces are: small squares, less what lies beyond a
// wall. Light bounces from a patch as a whole.
#pragma once

#include "light/charts.h"
#include "partita/context.h"

namespace partita::lighting {

struct ChartLight {
  /// Row by row.
  std::vector<Rgb> luxels;
  /// False for those that no face shows, which take the light of those round them.
  std::vector<bool> is_shown;
};

/// One for each chart. The scene's surfaces have no grids, and its lights no styles.
std::vector<ChartLight> light_charts(Scene scene, const Charting& charting, const Quality& quality,
                                     const Context& context);

}  // namespace partita::lighting
