#include "cells/solid_set.h"

#include "base/parallel.h"

namespace partita {

SolidSet::SolidSet(std::vector<Polytope> solids) : solids_(std::move(solids)) {
  std::vector<GridBox> boxes;
  boxes.reserve(solids_.size());
  for (const Polytope& solid : solids_) {
    boxes.push_back(solid.box);
    box_.add(solid.box);
  }
  index_ = BoxIndex(boxes);
}

void SolidSet::find(Vec3 point, double margin, std::vector<std::uint32_t>& found) const {
  const GridPoint nearest = round_to_integers(point);
  find(cube_round(nearest, static_cast<std::int32_t>(margin) + 1), found);
  std::erase_if(found, [&](std::uint32_t index) { return !solids_[index].holds(point, margin); });
}

SolidSet grow_all(std::span<const Polytope> solids, const GridBox& box, double slack, bool bevel_all,
                  std::vector<Arena>& storage) {
  constexpr std::size_t kSolidsAtOnce = 512;
  std::vector<Polytope> grown(solids.size());
  storage.resize(block_count(solids.size(), kSolidsAtOnce));
  parallel_blocks(solids.size(), kSolidsAtOnce, [&](std::size_t begin, std::size_t end) {
    PolytopeMaker maker(storage[begin / kSolidsAtOnce], slack);
    for (std::size_t i = begin; i < end; ++i) grown[i] = maker.grown(solids[i], box, bevel_all || solids[i].is_sharp());
  });
  return SolidSet(std::move(grown));
}

}  // namespace partita
