// Turns the builder's steps into a tracer's events, in the input's coordinates.
#pragma once

#include <algorithm>
#include <vector>

#include "geom/classify.h"
#include "partita/tracer.h"
#include "tree/subtree.h"

namespace partita {

class TraceObserver {
 public:
  static constexpr bool kWatching = true;

  TraceObserver(BuildTracer& tracer, const Grid& grid) : tracer_(tracer), grid_(grid) {}

  void on_node(std::uint32_t node, const ListPlace& place, const Splitter& splitter, PolygonList parts,
               const Side* sides) {
    const Plane& unit = splitter.plane->unit;
    const Plane plane{unit.normal, unit.offset * grid_.step() - dot(unit.normal, grid_.origin())};
    const auto cuts = static_cast<std::uint32_t>(std::count(sides, sides + parts.size(), Side::kSpanning));
    const TracedPart source = splitter.part == Splitter::kNoPart ? TracedPart{} : traced(parts[splitter.part]);
    tracer_.splitter({node, place.depth, place.parent, place.side, plane, source, splitter.candidates, cuts});
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (i != splitter.part) tracer_.classify({node, traced(parts[i]), sides[i]});
    }
  }

  void on_leaf(std::uint32_t leaf, const ListPlace& place) {
    tracer_.leaf({leaf, place.depth, place.parent, place.side});
  }

 private:
  TracedPart traced(PolygonPart part) {
    corners_.clear();
    for (std::size_t i = 0; i < part->size(); ++i) corners_.push_back(grid_.to_world(part->position(i)));
    return {part->face(), corners_};
  }

  BuildTracer& tracer_;
  const Grid& grid_;
  std::vector<Vec3> corners_;
};

}  // namespace partita
