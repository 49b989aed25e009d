// The outline of all that stops rays in each plane that is square to an axis, and the rectangles that fit within it.
#pragma once

#include <optional>
#include <vector>

#include "geom/box_index.h"
#include "partita/runtime/tree_view.h"

namespace partita {

class PlaneRims {
 public:
  /// `margin` must be at least 2^-25 of the tree's size.
  PlaneRims(const TreeView& tree, double margin);

  /// A flat box that fragments cover wholly, round a point of one of them and at most `reach` from it. There is none if
  /// the fragment is on a slant, or the point is within the margin of its edge or of a rim.
  [[nodiscard]] std::optional<Box> rectangle_round(std::uint32_t fragment, Vec3 point, double reach) const;

 private:
  struct Piece {
    Box box;
    /// Its place in the tree's table.
    std::uint32_t plane;
  };

  [[nodiscard]] GridBox in_margins(const Box& box) const;
  /// It keeps the point, and returns false if that is too near a rim.
  bool shrink_within_rims(std::uint32_t plane_index, Vec3 point, Box& rectangle) const;

  const TreeView& tree_;
  double margin_;
  std::vector<Piece> pieces_;
  BoxIndex index_;
};

}  // namespace partita
