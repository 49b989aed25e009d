// A few polygons that look like a whole model in a tiny picture.
#pragma once

#include <vector>

#include "draw/polygons.h"

namespace partita::draw {

/// Keeps the large polygons, and picks among the small ones by area, putting a square in place of those passed over.
/// So it matters little how finely a surface was cut up. All are opaque and plain.
class StandIn final : public Polygons {
 public:
  /// Has at most about `count` polygons.
  StandIn(const Polygons& model, std::size_t count);

  [[nodiscard]] std::uint32_t size() const override { return static_cast<std::uint32_t>(normals_.size()); }
  [[nodiscard]] Box box() const override { return box_; }
  void get_corners(std::uint32_t index, const Vec3& origin, std::vector<Vec3>& corners) const override;
  [[nodiscard]] Vec3 normal(std::uint32_t index) const override { return normals_[index]; }

 private:
  [[nodiscard]] Look own_look(std::uint32_t /*index*/) const override { return {}; }

  Box box_;
  std::vector<Vec3> corners_;  // Less the middle of the box.
  std::vector<std::size_t> starts_{0};
  std::vector<Vec3> normals_;
};

}  // namespace partita::draw
