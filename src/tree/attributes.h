// Normals, texture coordinates and colours for the corners that cuts made.
#pragma once

#include "geom/polygon.h"
#include "partita/mesh.h"
#include "tree/flat_arrays.h"

namespace partita {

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
