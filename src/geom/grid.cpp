#include "geom/grid.h"

#include <fmt/format.h>

#include <cmath>

#include "partita/error.h"

namespace partita {

Grid::Grid(const Box& box) {
  if (box.empty()) return;
  const Vec3 size = box.size();
  const double extent = size[dominant_axis(size)];
  if (extent == 0) {
    origin_ = box.min;
    return;
  }
  if (!(extent >= 1e-15 && extent <= 1e15)) {
    throw Error(fmt::format("the model is {:g} units across; scale it to between 1e-15 and 1e15", extent));
  }

  const double round_unit = std::ldexp(1.0, std::ilogb(extent) - 4);
  double reach = 0;
  for (int axis = 0; axis < 3; ++axis) {
    // Adding 0 turns -0 into 0.
    origin_[axis] =
        size[axis] == 0 ? box.min[axis] + 0.0 : std::round(box.center()[axis] / round_unit) * round_unit + 0.0;
    reach = std::max({reach, box.max[axis] - origin_[axis], origin_[axis] - box.min[axis]});
  }
  step_ = std::ldexp(1.0, std::ilogb(reach / (kGridLimit - 2)) + 1);
  steps_per_unit_ = 1 / step_;
}

// A round number, so that rounding the box's corners does not move it.
Vec3 pivot_for_floats(const Box& box) {
  return length(box.center()) > length(box.size()) ? Grid(box).origin() : Vec3{};
}

}  // namespace partita
