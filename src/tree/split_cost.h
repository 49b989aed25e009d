// What the tuned strategy expects a plane to cost, in cuts.
#pragma once

#include "geom/tally.h"

namespace partita {

struct CostModel {
  float scale = 1;      ///< How many parts each one of the sample stands for.
  float imbalance = 0;  ///< The cost of each part by which one side outnumbers the other.
  float separator = 0;  ///< The cost of a node that uses up no face; 0 for the planes of faces.
};

struct Cheapest {
  std::size_t lane;
  float cost;  ///< Huge if every plane is a separator with an empty side.
};

/// The earliest of the cheapest planes among the first `size` of a tally.
[[nodiscard]] Cheapest cheapest(const Tally& tally, std::size_t size, const CostModel& model);

}  // namespace partita
