// Small things to do with the outline of a surface.
#pragma once

#include <optional>

#include "geom/corners.h"

namespace partita::lighting {

/// The mean of all its area, or of its corners if it has none.
inline Vec3 centroid_of(const Corners& corners) {
  Vec3 sum;
  double total = 0;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    const double area = length(cross(corners[i - 1] - corners[0], corners[i] - corners[0]));
    sum = sum + (corners[0] + corners[i - 1] + corners[i]) * area;
    total += 3 * area;
  }
  return total > 0 ? sum * (1 / total) : mean_of(corners);
}

struct AxialCut {
  int axis;
  double at;
};

/// Cuts each piece where `choose(box)` says, until that gives nothing.
template <class Choose>
std::vector<Corners> diced(const Corners& whole, Choose choose) {
  std::vector<Corners> pieces;
  for (std::vector<Corners> waiting = {whole}; !waiting.empty();) {
    Corners piece = std::move(waiting.back());
    waiting.pop_back();
    if (piece.size() < 3) continue;
    if (const std::optional<AxialCut> cut = choose(box_of_corners(piece))) {
      Plane plane{{}, -cut->at};
      plane.normal[cut->axis] = 1;
      BothSides<Corners> halves = cut_corners(std::move(piece), plane, 0);
      waiting.insert(waiting.end(), {std::move(halves.front), std::move(halves.back)});
    } else if (normal_by_area(piece) != Vec3{}) {
      pieces.push_back(std::move(piece));
    }
  }
  return pieces;
}

}  // namespace partita::lighting
