// Keeping a result closed while its corners are rounded to a file's numbers.
#pragma once

#include "csg/slivers.h"

namespace partita::csg {

/// The numbers of the file that a result is for.
class Rounding {
 public:
  /// `positions` are the operands'. Warns if the numbers are coarse beside their size, and throws `Error` if they would
  /// ruin them.
  Rounding(Precision precision, std::span<const Vec3> positions, const Context& context);

  /// Between two numbers near those positions; 0 for doubles.
  [[nodiscard]] double gap() const { return gap_; }

  /// Rounds the positions, closes up slivers, and welds the ends of edges that are about as short as the gap. Faces
  /// that are left with no area go, and those round them are cut so that no crack opens. `fresh` are those of the faces
  /// that no operand had.
  void apply(const Faces& fresh, const SliverRules& slivers, std::span<Vec3> positions, Faces& faces) const;

 private:
  /// The point that the file's floats are from.
  [[nodiscard]] Vec3 pivot_for(const Box& box) const {
    return precision_ == Precision::kFloat ? Vec3{} : pivot_for_floats(box);
  }

  Precision precision_;
  double gap_ = 0;
};

}  // namespace partita::csg
