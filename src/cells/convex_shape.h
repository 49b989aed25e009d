// A bounded convex shape in doubles, for work that has a margin and so needs no exact cuts.
#pragma once

#include <span>
#include <vector>

#include "geom/corners.h"

namespace partita {

/// The space in front of all its planes.
class ConvexShape {
 public:
  struct Face {
    Plane plane;
    Corners corners;  ///< Counter-clockwise, seen from inside.
  };

  explicit ConvexShape(const Box& box);

  /// Keeps what is in front. A plane that misses the shape does not become a face.
  void cut(const Plane& plane);
  [[nodiscard]] ConvexShape cut_by(std::span<const Plane> planes) const;

  /// Empty if nothing is left.
  [[nodiscard]] std::span<const Face> faces() const { return faces_; }
  [[nodiscard]] std::vector<Plane> planes() const;
  /// The least and the greatest distance of a corner in front of `plane`.
  [[nodiscard]] std::pair<double, double> heights_over(const Plane& plane) const;
  /// A point inside.
  [[nodiscard]] Vec3 middle() const;
  [[nodiscard]] double volume() const;

 private:
  [[nodiscard]] Corners square_on(const Plane& plane) const;

  std::vector<Face> faces_;
  /// No part of it is farther from the origin.
  double reach_;
};

}  // namespace partita
