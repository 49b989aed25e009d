// The REJECT lump: which sectors cannot see each other, whatever their heights.
#pragma once

#include <string>

#include "formats/doom/map.h"
#include "partita/doom.h"

namespace partita::doom {

struct Reject {
  /// Bit `a * sectors + b` is set only if no line of sight joins a and b.
  std::string table;
  /// Empty if every such bit is set.
  std::string warning{};
};

/// It needs no nodes. Call it inside `with_threads`.
[[nodiscard]] Reject build_reject(const Map& map, NodeStrategy strategy = NodeStrategy::kFast,
                                  const Context& context = {});

}  // namespace partita::doom
