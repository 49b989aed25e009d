// A floor plan of rooms, walls and open borders, cut into triangles.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geom/triangulation.h"
#include "partita/runtime/math.h"

namespace partita {

struct PlanLine {
  static constexpr std::uint32_t kNoRoom = Triangulation::kNone;

  Vec2 from;
  Vec2 to;
  std::uint32_t left_room = kNoRoom;
  std::uint32_t right_room = kNoRoom;
  /// It stops sight from both sides. So does any line that lacks a room.
  bool is_wall = false;
};

/// A stretch of floor that lines enclose belongs to every room that those lines name, so a room that is not closed, or
/// whose border names it on both sides, is wherever it might be. A *zone* is the floor of one set of rooms.
struct FloorPlan {
  Triangulation triangles;
  /// For each edge: the zone on its left, or `kNoRoom`.
  std::vector<std::uint32_t> zone_of;
  /// For each edge. Those of the frame are walls.
  std::vector<std::uint8_t> is_wall;
  /// The first zones are single rooms, by their numbers. These are the rooms of each of the others.
  std::vector<std::vector<std::uint32_t>> shared_zones;
};

/// Lines may be in any state, but must be finite. Gives nothing if they cross far more often than a drawn plan's do.
[[nodiscard]] std::optional<FloorPlan> make_floor_plan(std::span<const PlanLine> lines, std::uint32_t room_count);

}  // namespace partita
