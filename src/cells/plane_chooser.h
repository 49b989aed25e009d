// Picks the splitters of a cell tree. It aims for few cells, where the default strategy aims for few fragments.
#pragma once

#include <vector>

#include "geom/tally.h"
#include "tree/split.h"

namespace partita {

class PlaneChooser {
 public:
  explicit PlaneChooser(double slack) : slack_(slack) {}

  /// The plane of one of `parts`, which must not be empty. It is a detail part's only if all are detail, and then
  /// its `facing` says so.
  Splitter choose(PolygonList parts);

 private:
  void propose(PolygonList parts);
  const Polygon* cheapest_candidate(PolygonList parts);

  double slack_;
  std::vector<PolygonPart> structural_;
  std::vector<PolygonPart> drawn_;
  std::vector<const Polygon*> candidates_;
  std::vector<double> keys_;
  PolygonSample sample_;
};

}  // namespace partita
