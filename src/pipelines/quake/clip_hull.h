// A collision hull: a tree that is solid wherever a box, placed there, would meet a brush.
#pragma once

#include <array>
#include <vector>

#include "pipelines/quake/hull_input.h"

namespace partita::quake {

/// The player's box, and that of large monsters.
inline constexpr std::array<Box, 2> kHullBoxes = {{{{-16, -16, -24}, {16, 16, 32}}, {{-32, -32, -24}, {32, 32, 64}}}};

struct ClipHull {
  struct Node {
    Plane plane;  ///< In units.
    /// Front, then back: an earlier node, or contents.
    std::array<std::int32_t, 2> children;
  };

  std::vector<Node> nodes;
  std::int32_t root = kEmpty;
};

ClipHull build_clip_hull(const HullInput& input, const Box& box);

}  // namespace partita::quake
