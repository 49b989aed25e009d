// Judging a view by a tiny picture of it.
#pragma once

#include <cstdint>

#include "draw/polygons.h"

namespace partita::draw {

struct Glance {
  /// The share of the picture that the model covers.
  double covered = 0;
  /// The share of that which shows the fronts of faces.
  double fronts = 0;
  /// How many surfaces of equal size would give the picture's variety: 2 to the power of the entropy of its planes.
  double variety = 0;
  /// The harmonic mean of the depths seen, in model sizes. Anything close to the eye pulls it down.
  double depth = 0;
};

/// `rows` is the picture's height in samples.
[[nodiscard]] Glance glance(const Polygons& polygons, const Camera& camera, double aspect, std::uint32_t rows);

}  // namespace partita::draw
