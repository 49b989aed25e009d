// The colour of a polygon at each sample. It depends only on the place and the normal, so cuts leave no seam.
#pragma once

#include <array>
#include <vector>

#include "draw/outlines.h"

namespace partita::draw {

/// Lamps that go round with the camera, and a dimming with depth that tells parallel walls apart.
class Lighting {
 public:
  Lighting(const Projection& projection, const Box& model, UpAxis up);

  [[nodiscard]] const CameraLamps& lamps() const { return lamps_; }
  /// What to divide light by, times the field's denominator.
  [[nodiscard]] Ramp dimming(const DepthField& depth) const;

 private:
  CameraLamps lamps_;
  double nearest_ = 0;
  double farthest_ = 1;
};

/// All that is needed to colour one piece.
class Surface {
 public:
  /// `corners` is scratch space.
  Surface(const Polygons& polygons, Piece piece, const Projection& projection, const Lighting& lighting,
          std::vector<Vec3>& corners);

  /// May also write over the samples to the right of `columns`.
  void shade(int y, Interval columns, ColorRow& row) const;

 private:
  const Lighting* lighting_;
  FlatShade flat_;
  TextureField texture_;
  bool uniform_;
  BlendedShade blend_;  // Otherwise this takes the place of `flat_.lit`.
  const LightmapView* lightmaps_;
  const Chart* chart_;
};

}  // namespace partita::draw
