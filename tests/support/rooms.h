// Small Quake maps, as text.
#pragma once

#include <fmt/format.h>

#include <array>
#include <string>

#include "partita/runtime/math.h"

namespace partita::test {

inline std::string box_brush(Vec3 low, Vec3 high, std::string_view texture = "brick") {
  std::string text = "{\n";
  for (int axis = 0; axis < 3; ++axis) {
    for (const bool is_high : {false, true}) {
      std::array<Vec3, 3> points{};
      points.fill(is_high ? high : low);
      points[0][(axis + (is_high ? 1 : 2)) % 3] += 1;
      points[2][(axis + (is_high ? 2 : 1)) % 3] += 1;
      for (const Vec3 point : points) text += fmt::format("( {} {} {} ) ", point.x, point.y, point.z);
      text += fmt::format("{} 0 0 0 1 1\n", texture);
    }
  }
  return text + "}\n";
}

}  // namespace partita::test
