// The shapes of a 2D tree inside a map's rectangle.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "partita/runtime/tree_view.h"
#include "partita/walls.h"

namespace partita {

struct Rectangle {
  Vec2 min;
  Vec2 max;
};

using Segment = std::array<Vec2, 2>;

/// The part of a wall's infinite line that is inside `map`, in the wall's direction; none if it misses.
[[nodiscard]] std::optional<Segment> clip_line(const Wall& wall, const Rectangle& map);

struct MapShapes {
  /// For each leaf, its convex region, counter-clockwise; empty if that lies outside the map. They tile the map.
  std::vector<std::vector<Vec2>> regions;
  /// For each node, its line across its own cell, with the front on the left; none if that lies outside the map.
  std::vector<std::optional<Segment>> split_lines;
};

/// `map` and the result are in the input's coordinates. Throws `Error` if the tree is not 2D.
[[nodiscard]] MapShapes map_shapes(const TreeView& tree, const Rectangle& map);

}  // namespace partita
