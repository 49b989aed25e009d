// Normals, texture coordinates and colours for the corners that cuts made.
#pragma once

#include "geom/polygon.h"
#include "partita/mesh.h"
#include "tree/flat_arrays.h"

namespace partita {

/// Three corners of the mesh, and how much each counts.
struct Blend {
  std::array<std::uint32_t, 3> corners;
  std::array<float, 3> weights;

  static Blend only(std::uint32_t corner) { return {{corner, corner, corner}, {1, 0, 0}}; }

  template <class T>
  [[nodiscard]] T of(const std::vector<T>& values) const {
    return values[corners[0]] * weights[0] + values[corners[1]] * weights[1] + values[corners[2]] * weights[2];
  }

  [[nodiscard]] Color of(const std::vector<Color>& colors) const {
    const auto channel = [&](float Color::*member) {
      const float first = colors[corners[0]].*member;  // Written as differences, so that an even alpha stays exactly 1.
      return first + (colors[corners[1]].*member - first) * weights[1] +
             (colors[corners[2]].*member - first) * weights[2];
    };
    return {channel(&Color::r), channel(&Color::g), channel(&Color::b), channel(&Color::a)};
  }
};

/// For a point, in grid steps, on a polygon that was never cut.
Blend blend_at(const Polygon& original, Vec3 point);

class AttributeWriter {
 public:
  /// Makes room in `flat`, which has its vertices, for each attribute that the mesh has.
  AttributeWriter(const Mesh& mesh, FlatArrays& flat);

  [[nodiscard]] bool wanted() const { return wanted_; }

  /// Interpolates over the fan of the polygon's original, as a renderer would have over the whole face.
  void write(const Polygon& polygon, std::size_t first_vertex) const;

 private:
  const Mesh& mesh_;
  FlatArrays& flat_;
  bool wanted_;
};

}  // namespace partita
