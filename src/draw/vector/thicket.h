// Hidden surfaces in a *thicket*: many slivers that lie across each other, as those of a many-sided cylinder do.
// Trimming each by all that cross it would take longer than the square of their number.
#pragma once

#include "base/progress.h"
#include "draw/vector/peeler.h"

namespace partita::draw {

[[nodiscard]] bool is_thicket(const Facets& facets, const Viewport& viewport);

/// Drops the hidden facets, and returns what `visible_shards` would for the rest.
[[nodiscard]] Shards clear_thicket(Facets& facets, const Viewport& viewport, Progress& progress);

/// Hidden lines in a thicket. A dash goes into hiding or comes out only under a contour, or where it passes through a
/// facet. So only those facets need be compared with it, and one point speaks for each stretch that they leave.
class ThicketCover {
 public:
  /// With `layer_of`, a stretch also has the same layers over it throughout.
  ThicketCover(const Facets& facets, const Viewport& viewport, std::span<const std::uint32_t> layer_of = {})
      : viewport_(viewport), surfaces_(facets, viewport, layer_of), index_(facets, surfaces_) {}
  ThicketCover(const ThicketCover&) = delete;
  ThicketCover& operator=(const ThicketCover&) = delete;

  /// Those facets, and a few more. Either call's list lasts until the next call.
  [[nodiscard]] std::span<const std::uint32_t> bordering(const Dash& dash);
  /// The facets before one point of a dash.
  [[nodiscard]] std::span<const std::uint32_t> over(const Dash& dash, double share);

 private:
  const Viewport& viewport_;
  Surfaces surfaces_;
  PeelIndex index_;
  // Scratch.
  std::vector<std::uint32_t> found_;
  std::vector<std::uint32_t> contours_;
};

}  // namespace partita::draw
