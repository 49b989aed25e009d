// The polygons that the drawn hull is built from: the faces that can be seen, and the surfaces that only divide space.
#pragma once

#include "pipelines/quake/hull_input.h"

namespace partita::quake {

/// The `face` of a polygon that is drawn. One that is not has kNone.
struct FaceTag {
  std::uint32_t look;
  bool is_mirrored;

  [[nodiscard]] std::uint32_t packed() const { return 2 * look + (is_mirrored ? 1 : 0); }
  static FaceTag unpacked(std::uint32_t face) { return {face / 2, face % 2 != 0}; }
};

struct DrawnBoundary {
  Boundary boundary;
  /// Pairs of sealing brushes with a hairline gap between them.
  std::uint32_t cracks = 0;
};

/// `solids` are the model's.
DrawnBoundary drawn_boundary(const HullInput& input, const SolidSet& solids);

}  // namespace partita::quake
