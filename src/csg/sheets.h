// From the outlines of what is kept of each triangle to faces that share their corners and edges.
#pragma once

#include "csg/cell_tracer.h"
#include "csg/edges.h"
#include "csg/faces.h"
#include "csg/flats.h"

namespace partita::csg {

/// The parts of one flat that have one fate.
struct Sheet {
  Vec3 normal;
  bool is_flipped;
};

class Sheets {
 public:
  /// `outlines` are in the order of their triangles, and have all of each face that they have any of. `whole` is the
  /// rest of the surface.
  Sheets(std::span<const Operand> operands, const Soup& soup, std::span<const OutlineEdge> outlines, const Faces& whole,
         bool merges_faces, double blur);

  /// Appends the positions of the points that are new, after those of the soup.
  [[nodiscard]] Faces fill(bool wants_triangles, std::vector<Vec3>& positions) const;

 private:
  void number_points(std::span<const OutlineEdge> outlines);
  void group_by_sheet(std::span<const OutlineEdge> outlines, const Flats& flats);
  void close_junctions(const Faces& whole);
  void drop_inner_edges();
  void drop_straight_corners(std::uint32_t sheets);

  struct Owner {
    std::uint32_t triangle;
    std::uint32_t sheet;
  };

  const Soup& soup_;
  double blur_;
  /// Those that have outlines.
  std::vector<std::uint32_t> triangles_;
  /// Fine ones. Those that are points of the soup come first.
  std::vector<Vec3> points_;
  std::vector<std::uint32_t> in_soup_;
  /// For each point of the soup, its place among these, or kNone.
  std::vector<std::uint32_t> numbers_;
  /// The way round that the result has them.
  std::vector<Edge> edges_;
  std::vector<Owner> owners_;
  std::vector<Sheet> sheets_;
};

}  // namespace partita::csg
