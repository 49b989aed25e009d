// Outlines, lines, markers and labels: what can be seen of them, and where they go among the translucent layers.
//
// They are trimmed by the opaque faces and painted after all of those, so a line on a surface keeps its whole width.
#pragma once

#include <cstdint>
#include <vector>

#include "draw/vector/cover.h"
#include "draw/vector/edges.h"
#include "draw/vector/layers.h"
#include "draw/vector/rings.h"
#include "partita/figure.h"

namespace partita::draw {

/// Shapes whose paths are in the projection's coordinates.
struct Sketch {
  std::vector<VectorShape> shapes;
  Rings paths;

  /// Gives `shape` the paths since the last one. With none, it is left out.
  bool end_shape(VectorShape shape) {
    shape.first_path = shapes.empty() ? 0 : shapes.back().first_path + shapes.back().path_count;
    shape.path_count = static_cast<std::uint32_t>(paths.ends.size()) - shape.first_path;
    if (shape.path_count > 0) shapes.push_back(shape);
    return shape.path_count > 0;
  }
};

struct Ink {
  /// A label's `text` is its index.
  Sketch sketch;
  /// For each shape, how many layers are painted before it.
  std::vector<std::uint32_t> slots;
};

/// The figure's mesh is not used.
[[nodiscard]] Ink draw_ink(const Figure& figure, std::span<const OutlinedEdge> edges, const Cover& opaque,
                           bool has_opaque_thicket, const Layers& layers, const Viewport& viewport,
                           const FigureOptions& options, Progress& progress);

}  // namespace partita::draw
