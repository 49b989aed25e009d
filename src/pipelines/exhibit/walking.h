// The viewer's walker on an exhibit: gravity, stairs and jumps. Points are in the tree's local coordinates.
#pragma once

#include <mutex>
#include <optional>

#include "pipelines/exhibit/exhibit.h"

namespace partita::exhibit {

struct Stride {
  Vec3 eye;
  /// Along the up axis.
  double rise = 0;
  /// The body is in a wall, so nothing stops it.
  bool is_stuck = false;
};

/// Safe to use from many threads.
class Walking {
 public:
  /// Both must outlive this.
  Walking(const Exhibit& exhibit, const Context& context);

  /// One step of the walker. `wish` is its velocity over the ground.
  [[nodiscard]] Stride step(const Stride& from, Vec3 wish, bool jumps, double seconds);
  /// The eye of a walker on a low floor near the middle, or at the bottom of the box if there is no floor.
  [[nodiscard]] Vec3 standing_place();

 private:
  const Tree& obstacles();

  const Exhibit& exhibit_;
  const Context& context_;
  Vec3 up_;
  std::mutex mutex_;
  std::optional<Tree> obstacles_;
};

}  // namespace partita::exhibit
