// What a compiled level's trees and visibility can tell the lighter.
#pragma once

#include "formats/quake/bsp.h"
#include "light/scene.h"

namespace partita::quake {

class LevelSpace {
 public:
  /// `bsp` must outlive it.
  explicit LevelSpace(const Bsp& bsp);

  /// In a model's own coordinates.
  [[nodiscard]] std::uint32_t leaf_at(Vec3 point, std::size_t model = 0) const;
  /// Sky counts, and so does a point that is all but on a wall.
  [[nodiscard]] bool is_solid(Vec3 point, std::size_t model = 0) const;
  /// By 2 units, if it is in one. Returns false if it is too deep for that.
  bool move_off_wall(Vec3& position) const;
  /// For `Lamp::cell`.
  [[nodiscard]] std::uint32_t cell_at(Vec3 point) const;
  void find_sight(const Corners& corners, lighting::SurfaceSight& sight) const;

 private:
  /// Calls `visit(leaf)` for each within `margin` of the hull of the points, until it returns true.
  template <class Visit>
  bool any_leaf_near(std::span<const Vec3> points, double margin, std::size_t model, Visit visit) const;

  const Bsp& bsp_;
  /// A bit for each leaf but the first.
  std::vector<std::uint8_t> leaves_with_sky_;
};

/// Empty if the level has none for it.
std::string_view texture_name_of(const Bsp& bsp, const BspFace& face);

}  // namespace partita::quake
