// Which rooms of a floor plan see which.
#pragma once

#include "partita/context.h"
#include "vis/bit_rows.h"
#include "vis/floor_plan.h"

namespace partita {

inline constexpr std::string_view kPlanSightStage = "sight";

struct PlanSight {
  /// A row and a column for each room come first. Sight is mutual, a room sees itself, and a line of no width, such as
  /// one along a wall, joins no rooms.
  BitRows seen;
  /// If not, the rooms in and around open ground are taken to see each other. No sight is ever missed.
  bool is_exact = true;
};

/// About a second's worth for a large Doom map, and several times what one of rooms and yards needs.
[[nodiscard]] std::uint64_t usual_sight_work(const FloorPlan& plan);

/// `most_work` is roughly how many triangles all views together may enter. Call it inside `with_threads`.
[[nodiscard]] PlanSight sight_between_rooms(FloorPlan plan, std::uint32_t room_count, std::uint64_t most_work,
                                            const Context& context = {});

}  // namespace partita
