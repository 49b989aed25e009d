// Which rooms of a floor plan see which, exactly.
#pragma once

#include "vis/bit_rows.h"
#include "vis/floor_plan.h"

namespace partita {

/// A row and a column for each room come first in the table. Sight is mutual, a room sees itself, and a line of no
/// width, such as one along a wall, joins no rooms. Call it inside `with_threads`.
[[nodiscard]] BitRows sight_between_rooms(const FloorPlan& plan, std::uint32_t room_count);

}  // namespace partita
