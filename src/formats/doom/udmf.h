// TEXTMAP, the text of the Universal Doom Map Format.
#pragma once

#include <string>

#include "formats/doom/map.h"

namespace partita::doom {

/// Fills `map`, passing over blocks and fields that it does not hold. Throws an `Error` with the line of the text.
void read_text_map(const MapLumps& lumps, Map& map);

/// The text with "// 12" after the name of each thing, vertex, line, side and sector, and no other change.
[[nodiscard]] std::string with_index_comments(const MapLumps& lumps);

}  // namespace partita::doom
