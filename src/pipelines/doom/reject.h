// The REJECT lump: which sectors cannot see each other, whatever their heights.
#pragma once

#include <cstdint>
#include <vector>

#include "formats/doom/map.h"

namespace partita::doom {

/// Bit `a * sectors + b` is set if no line of sight joins a and b. It needs no nodes. A map whose lines cross tens of
/// thousands of times gets no bit set. Call it inside `with_threads`.
[[nodiscard]] std::vector<std::uint8_t> build_reject(const Map& map);

}  // namespace partita::doom
