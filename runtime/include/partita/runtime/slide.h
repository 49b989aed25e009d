// Moving a character for one frame: along walls, up slopes and over steps. Nothing here allocates or recurses.
#pragma once

#include "partita/runtime/sweep.h"

namespace partita {

struct SlideOptions {
  /// Of any length. Zero is for things that fly: nothing is then ground.
  Vec3 up{0, 1, 0};
  /// The highest step that is climbed, and the deepest that is followed down. 0 for neither.
  double step_height = 0;
  /// In radians. What is steeper is a wall.
  double steepest_ground = 0.8;
  /// The passable faces that stop the body.
  RayOptions blockers{};
};

struct Slide {
  /// `kHit` if anything was met. After `kStartSolid` and `kInvalid` nothing has moved.
  HitKind kind = HitKind::kMiss;
  bool on_ground = false;
  /// It ended higher or lower than the slide alone would have left it.
  bool stepped = false;
  Vec3 position{};
  /// Less what went into walls. On the ground, the part along `up` is gone.
  Vec3 velocity{};
  Vec3 ground_normal{};  ///< Of the last ground that was met; else zero.
  Vec3 wall_normal{};    ///< Of the last wall or ceiling that was met; else zero.
};

/// Moves the body's centre by `velocity * seconds`, as far as it can go. The caller adds gravity to the velocity. On
/// ground, the body keeps its heading and does not slip downhill. One that has sunk into faces by under a
/// sixteenth of its width is first pushed out.
[[nodiscard]] Slide slide(const TreeView& tree, const Body& body, Vec3 position, Vec3 velocity, double seconds,
                          const SlideOptions& options = {}) noexcept;

}  // namespace partita
