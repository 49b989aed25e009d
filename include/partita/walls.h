// 2D input.
#pragma once

#include <string>

#include "partita/runtime/math.h"

namespace partita {

/// A wall's front is on the left of its direction, with y up.
struct Wall {
  Vec2 start;
  Vec2 end;
  /// Walls of one name are one object. A wall with none is lettered by its place: a to z, then aa.
  std::string name{};

  friend bool operator==(const Wall&, const Wall&) = default;
};

}  // namespace partita
