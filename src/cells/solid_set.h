// Many convex solids, which may overlap, with an index of where they are.
#pragma once

#include <span>
#include <vector>

#include "geom/box_index.h"
#include "geom/polytope.h"

namespace partita {

class SolidSet {
 public:
  explicit SolidSet(std::vector<Polytope> solids);

  [[nodiscard]] std::size_t size() const { return solids_.size(); }
  const Polytope& operator[](std::size_t index) const { return solids_[index]; }
  [[nodiscard]] std::span<const Polytope> all() const { return solids_; }
  /// Never empty.
  [[nodiscard]] GridBox box_with_margin(std::int32_t margin) const {
    return (box_.empty() ? GridBox{{}, {}} : box_).grown(margin);
  }

  /// The solids whose boxes touch `box`.
  void find(const GridBox& box, std::vector<std::uint32_t>& found) const { index_.find(box, found); }
  /// The solids that hold `point`, or come within `margin` of it.
  void find(Vec3 point, double margin, std::vector<std::uint32_t>& found) const;

 private:
  std::vector<Polytope> solids_;
  BoxIndex index_;
  GridBox box_;
};

/// Each solid, grown as `PolytopeMaker::grown` does. Unless `bevel_all`, only sharp ones are bevelled. The results are
/// in `storage`.
SolidSet grow_all(std::span<const Polytope> solids, const GridBox& box, double slack, bool bevel_all,
                  std::vector<Arena>& storage);

}  // namespace partita
