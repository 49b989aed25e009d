// What a compiled level's trees can tell the lighter.
#pragma once

#include "formats/quake/bsp.h"
#include "geom/corners.h"
#include "geom/grid.h"

namespace partita::quake {

class LevelSpace {
 public:
  /// `bsp` must outlive it.
  explicit LevelSpace(const Bsp& bsp) : bsp_(bsp) {}

  /// In a model's own coordinates.
  [[nodiscard]] std::uint32_t leaf_at(Vec3 point, std::size_t model = 0) const;
  /// Sky counts, and so does a point that is all but on a wall.
  [[nodiscard]] bool is_solid(Vec3 point, std::size_t model = 0) const;
  /// By 2 units, if it is in one. Returns false if it is too deep for that.
  bool move_off_wall(Vec3& position) const;

  /// Calls `visit(leaf)` for each within `margin` of the hull of the points, until it returns true. It must not
  /// search a tree itself.
  template <class Visit>
  [[nodiscard]] bool any_leaf_near(std::span<const Vec3> points, double margin, std::size_t model, Visit visit) const {
    thread_local std::vector<std::int32_t> waiting;
    waiting.clear();
    for (std::int32_t slot = bsp_.models[model].roots[0];; waiting.pop_back()) {
      while (slot >= 0) {
        const BspNode& node = bsp_.nodes[static_cast<std::size_t>(slot)];
        const BspPlane& plane = bsp_.planes[node.plane];
        double low = Box::kFar;
        double high = -Box::kFar;
        for (const Vec3 point : points) {
          const double height = dot(plane.normal.as<double>(), point) - plane.distance;
          low = std::min(low, height);
          high = std::max(high, height);
        }
        if (high >= -margin && low < margin) waiting.push_back(node.children[1]);
        slot = node.children[high >= -margin ? 0 : 1];
      }
      if (visit(static_cast<std::uint32_t>(~slot))) return true;
      if (waiting.empty()) return false;
      slot = waiting.back();
    }
  }

 private:
  const Bsp& bsp_;
};

/// Rounded outwards, for a `BoxIndex`.
GridBox whole_box_round(const Box& box);

/// Empty if the level has none for it.
std::string_view texture_name_of(const Bsp& bsp, const BspFace& face);

}  // namespace partita::quake
