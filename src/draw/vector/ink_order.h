// From the visible bits of lines, markers and labels to shapes in painting order.
#pragma once

#include "draw/vector/ink.h"

namespace partita::draw {

/// A bit of a line, or a marker or label.
struct InkMark {
  Dash dash;
  PageBox box;
  /// What it is sorted by among other inks.
  double nearness;
  std::uint32_t pen;
  /// The slots that it may go in.
  std::uint32_t earliest;
  std::uint32_t latest;
  /// What is left of a marker or label that is partly hidden.
  PolygonRun shards{};
  bool is_contested = false;
};

struct InkMarks {
  /// Shapes with no path yet.
  std::vector<VectorShape> pens;
  /// A line's are together, from its start.
  std::vector<InkMark> marks;
  Shards shards;
};

[[nodiscard]] Ink order_marks(InkMarks found, const Projection& projection, bool has_many_colors);

}  // namespace partita::draw
