// Whether polygons or walls enclose a space.
#pragma once

#include <cstddef>
#include <optional>

#include "geom/classify.h"

namespace partita {

/// Where a surface stops: an edge with no partner that runs the other way, or in 2D an end that no wall goes on from.
struct SurfaceEnd {
  std::uint32_t face;
  Vec3 from;  ///< In grid steps.
  Vec3 to;    ///< In 2D the same as `from`.
  /// A face that meets `face` there but runs the same way, so that one of the two is probably reversed.
  std::optional<std::uint32_t> clashing_face{};
};

/// `originals` are uncut, with all corners on the grid. Edges that meet at T-junctions count as closed.
[[nodiscard]] std::optional<SurfaceEnd> find_opening(PolygonList originals);

/// The volume, or in 2D the area, that closed `originals` have behind them; negative if they face inwards.
[[nodiscard]] double signed_volume(PolygonList originals);

}  // namespace partita
