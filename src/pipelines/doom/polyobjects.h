// Polyobjects are walls that move. Hexen draws each inside one subsector, so partitions should keep out of its room.
#pragma once

#include <vector>

#include "pipelines/doom/line_piece.h"

namespace partita::doom {

struct Polyobjects {
  struct Room {
    /// The corners of each polyobject in it, at its spawn spot.
    std::vector<std::vector<RoughPoint>> bodies;
  };

  std::vector<Room> rooms;
  /// Both are empty if the map has no polyobject.
  std::vector<std::uint32_t> room_of_side;
  std::vector<bool> moving_lines;

  [[nodiscard]] bool moves(std::uint32_t line) const { return !moving_lines.empty() && moving_lines[line]; }
};

[[nodiscard]] Polyobjects find_polyobjects(const Map& map);

}  // namespace partita::doom
