// The keys that ericw-tools knows and light does not honour.
#pragma once

#include "formats/quake/map.h"

namespace partita::quake {

/// False for a value that would change nothing.
[[nodiscard]] bool is_unhonoured(const KeyValue& pair, bool is_on_a_light);

}  // namespace partita::quake
