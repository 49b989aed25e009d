// Which triangles may touch, other than as neighbours on one smooth sheet.
#pragma once

#include "base/item_lists.h"
#include "csg/soup.h"
#include "geom/box_index.h"

namespace partita::csg {

class Contacts {
 public:
  explicit Contacts(const Soup& soup);

  /// It has all that cross or lie on the triangle, and a few that do not. Touching at a common corner is not enough.
  [[nodiscard]] std::span<const std::uint32_t> of(std::size_t triangle) const { return others_[triangle]; }

  /// Nothing touches it but its neighbours, so what is inside or outside of it is the same for those that are also so.
  [[nodiscard]] bool is_untouched(std::size_t triangle) const { return is_untouched_[triangle] != 0; }

  [[nodiscard]] const GridBox& bounds() const { return bounds_; }
  /// Of the triangles.
  [[nodiscard]] const BoxIndex& boxes() const { return boxes_; }

 private:
  GridBox bounds_;
  BoxIndex boxes_;
  ItemLists others_;
  std::vector<std::uint8_t> is_untouched_;
};

}  // namespace partita::csg
