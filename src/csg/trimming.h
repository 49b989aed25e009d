// A cutter far larger than the result would make the grid too coarse for it, so it is first cut down to size.
#pragma once

#include <optional>

#include "csg/boolean.h"

namespace partita::csg {

/// For each operand, a smaller one that is the same wherever the result can be; or nothing if it will do as it is.
std::vector<std::optional<Boolean>> trim_huge(Operation operation, std::span<const Operand> operands,
                                              const Context& context);

}  // namespace partita::csg
