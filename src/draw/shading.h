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

  /// `normal` is in view space, and of length 1.
  [[nodiscard]] Vec3f light_on(Vec3f normal) const;
  /// What to divide light by, times the field's denominator.
  [[nodiscard]] Ramp dimming(const DepthField& depth) const;

 private:
  Vec3f up_;
  Vec3f key_;
  Vec3f fill_;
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
  /// `light_for(mix, x)` gives the light at a sample, where `mix` blends a value of each corner.
  template <class LightFor>
  void shade_blended(int y, Interval columns, ColorRow& row, LightFor light_for) const;

  const Lighting* lighting_;
  FlatShade flat_;
  TextureField texture_;
  bool uniform_;
  // Otherwise these, one for each corner, take the place of `flat_.lit`.
  std::array<Ramp, 3> weights_;
  std::array<Vec3f, 3> normals_;
  std::array<Color, 3> colors_;
  const LightmapView* lightmaps_;
  const Chart* chart_;
  std::array<Vec2f, 3> places_;
};

}  // namespace partita::draw
