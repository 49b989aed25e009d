// A map's brush as an exact solid.
#pragma once

#include <string>
#include <vector>

#include "formats/quake/map.h"
#include "geom/polytope.h"
#include "pipelines/quake/scale.h"

namespace partita::quake {

/// Something in the map that was repaired or passed over.
struct Remark {
  std::uint32_t line;
  std::string text;
};

/// Keeps its scratch memory between brushes.
class BrushMaker {
 public:
  BrushMaker(const Map& map, const Scale& scale, Arena& arena) : map_(map), scale_(scale), maker_(arena, scale.slack) {}

  /// The brush, moved by `-shift`. Its faces are numbered from the brush's first in the map, but in the order of
  /// `sides`. Its box is empty if it is of no use, and then `remarks` says why.
  Polytope make(const Brush& brush, Vec3 shift, std::vector<Remark>& remarks);

  struct Side {
    GridPlane plane;
    const MapFace* face;
    Vec3 normal;  ///< As written, before any snapping.
  };
  /// One for each plane of the last brush.
  [[nodiscard]] std::span<const Side> sides() const { return sides_; }

 private:
  [[nodiscard]] GridPlane plane_through(const std::array<Vec3, 3>& points, Vec3 normal) const;

  const Map& map_;
  const Scale& scale_;
  PolytopeMaker maker_;
  std::vector<Side> sides_;
  std::vector<GridPlane> planes_;
};

}  // namespace partita::quake
