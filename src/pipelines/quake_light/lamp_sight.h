// Which lamps, and whether the sky, a level's visibility lets each face see.
#pragma once

#include "light/scene.h"
#include "pipelines/quake_light/level_space.h"
#include "vis/bit_rows.h"

namespace partita::quake {

class LampSight {
 public:
  /// `space` must outlive it.
  LampSight(const Bsp& bsp, const LevelSpace& space, std::span<const lighting::Lamp> lamps);

  void find(const Corners& corners, lighting::SurfaceSight& sight) const;

 private:
  static constexpr std::uint32_t kSeesNothing = kNone - 1;

  const LevelSpace& space_;
  /// kNone for a leaf that may see all.
  std::vector<std::uint32_t> row_of_leaf_;
  /// A bit for each lamp, and then one for the sky.
  BitRows rows_;
  std::size_t sky_;
};

}  // namespace partita::quake
