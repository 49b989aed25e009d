// What `nodes` and `info` say of the maps in a WAD.
#pragma once

#include "partita/doom.h"
#include "report.h"

namespace partita::cli {

/// "MAP01: Doom format, 12 lines, ..."
[[nodiscard]] std::string summary_of(const doom::MapCounts& map);

/// Adds the totals, and a list with each map's counts. Returns the totals in words.
std::string report_maps(const std::vector<doom::MapCounts>& maps, Report& report);

}  // namespace partita::cli
