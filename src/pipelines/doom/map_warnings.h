// Flaws in a map that the build survives, but that its author would want to mend.
#pragma once

#include <string>
#include <vector>

#include "pipelines/doom/blockmap.h"

namespace partita::doom {

/// A line for each kind of flaw, naming the first few lines that have it.
[[nodiscard]] std::vector<std::string> map_warnings(const Map& map, const BlockGrid& grid);

}  // namespace partita::doom
