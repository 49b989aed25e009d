// SVG drawings that explain a tree. Each call returns a whole document, which is valid XML whatever bytes names hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "partita/map2d.h"
#include "partita/runtime/tree_view.h"

namespace partita {

struct MapOptions {
  /// Marks the eye, and numbers the walls in the order painted from it, 1 for the farthest.
  std::optional<Vec2> eye{};
  /// The part of the plane to show. By default, the walls and the eye with a margin.
  std::optional<Rectangle> area{};
  /// The drawing fits in this many pixels; each from 64 to 16384.
  std::uint32_t width = 800;
  std::uint32_t height = 800;
};

/// A 2D tree from above: regions, split lines, and walls with a tick on their front. Labels that find no room are left
/// out. Throws `Error` for a 3D tree.
[[nodiscard]] std::string map_svg(const TreeView& tree, const MapOptions& options = {});

inline constexpr std::size_t kMaxDiagramNodes = 255;

/// Any tree as boxes and edges, front on the left. A 2D tree has its map beside it, drawn by `options`. Throws `Error`
/// for more than kMaxDiagramNodes nodes.
[[nodiscard]] std::string diagram_svg(const TreeView& tree, const MapOptions& options = {});

}  // namespace partita
