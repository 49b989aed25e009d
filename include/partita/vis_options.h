// How visibility is computed, for levels and trees alike.
#pragma once

#include <cstdint>

namespace partita {

/// No mode hides what can be seen. They differ in how much they keep that cannot.
enum class VisMode : std::uint8_t { kFast, kDefault, kTight };

struct VisOptions {
  VisMode mode = VisMode::kDefault;
  /// Neighbouring cells are merged until this many are left, or no portal joins any two. 0 merges none.
  std::uint32_t max_cells = 0;
};

}  // namespace partita
