// qbsp, for a caller that adds to the level before it is written.
#pragma once

#include <functional>
#include <optional>

#include "formats/quake/bsp.h"
#include "partita/quake.h"

namespace partita::quake {

/// Gets the level, and the text of its portal file if it has one. Returns its .lit, if it needs one.
using FinishLevel = std::function<std::optional<std::string>(Bsp& bsp, const std::optional<std::string>& portals)>;

/// Call it inside `with_threads`. If `level` is empty, nothing is written.
QbspResult compile_map(const std::filesystem::path& map, const std::filesystem::path& level, const QbspOptions& options,
                       const Context& context, const FinishLevel& finish = {});

}  // namespace partita::quake
