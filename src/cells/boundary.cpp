#include "cells/boundary.h"

#include <cmath>
#include <numeric>

#include "base/parallel.h"

namespace partita {

void Carver::start(const Polygon& face, const SolidSet& solids, std::span<const std::uint32_t> neighbours,
                   std::int32_t reach) {
  scratch_.clear();
  solids_ = &solids;
  reach_ = reach;
  pieces_.assign(1, {&face, face.bounds().grown(reach)});
  near_.clear();
  for (const std::uint32_t index : neighbours) {
    if (pieces_[0].box.meets(solids[index].box)) near_.push_back(index);
  }
}

bool Carver::meets(const Polygon& polygon, const Polytope& solid, Cover cover) {
  constexpr double kParallel = 0.99;
  cutters_.clear();
  gap_ = 0;
  bool is_taken = cover.inside;
  const bool is_near = solid.for_each_near_plane(polygon, slack_, cover.gap == 0, [&](std::size_t index, Side side) {
    const GridPlane& plane = solid.planes[index];
    const auto cosine = [&] { return dot(plane.unit.normal, polygon.support().unit.normal); };
    if (side == Side::kOn) {
      // A polygon that is on a plane and not parallel to it is too thin to matter.
      if (std::abs(cosine()) > kParallel) is_taken = cosine() > 0 ? cover.along : cover.against;
    } else if (cover.gap > 0 && cosine() < -kParallel && polygon.heights_over(plane).high <= cover.gap) {
      gap_ = std::max(0.0, plane.unit.distance(polygon.center()));
    } else if (side == Side::kSpanning) {
      cutters_.push_back({&plane, slack_});
    } else {
      return false;
    }
    return true;
  });
  return is_near && is_taken && (slack_ == 0 || !cover.inside || settle_ties(polygon, solid, cover.along));
}

// Two faces that cross at a very small angle are within the slack of each other over a wide band. A piece of the loser
// that is all in the band is dropped, so the winner must keep the whole band, or there would be a hole.
bool Carver::settle_ties(const Polygon& polygon, const Polytope& solid, bool loses_ties) {
  constexpr double kAlmostParallel = 0.9995;
  const Vec3 normal = polygon.support().unit.normal;
  for (const GridPlane& plane : solid.planes) {
    if (dot(plane.unit.normal, normal) < kAlmostParallel || plane.unit.normal == normal) continue;
    const double shift = loses_ties ? slack_ : -slack_;
    const Polygon::Heights heights = polygon.heights_over(plane);
    const Side side = Polygon::Heights{heights.low - shift, heights.high - shift}.side(2);
    if (side == Side::kFront && !loses_ties) return false;
    if (side != Side::kSpanning) continue;
    std::erase_if(cutters_, [&](const Cutter& cutter) { return cutter.plane == &plane; });
    cutters_.push_back({lasting_.keep(GridPlane::nearest_to({plane.unit.normal, plane.unit.offset - shift})), 1});
  }
  return true;
}

bool Carver::note(std::uint32_t solid, Cover cover) {
  if (pieces_.size() == 1) {
    if (!meets(*pieces_[0].polygon, (*solids_)[solid], cover)) return false;
    if (cutters_.empty()) {
      crossings_.assign(1, {solid, cover});
      return true;
    }
  }
  crossings_.push_back({solid, cover});
  return false;
}

bool Carver::take_from(const Piece& piece, const Crossing& crossing) {
  if (!meets(*piece.polygon, (*solids_)[crossing.solid], crossing.cover)) return false;
  left_over_.clear();
  const Polygon* rest = piece.polygon;
  for (const auto [cutter, slack] : cutters_) {
    const Side side = rest == piece.polygon ? Side::kSpanning : rest->side_of(*cutter, slack);
    if (side == Side::kBack) continue;
    if (side != Side::kSpanning) return false;
    const Halves halves = rest->cut(*cutter, scratch_);
    left_over_.push_back({halves.front, halves.front->bounds().grown(reach_)});
    rest = halves.back;
  }
  taken_.push_back({rest, crossing.solid, gap_});
  return true;
}

void Carver::subtract_crossings() {
  lists_.resize(crossings_.size());
  std::iota(lists_.begin(), lists_.end(), 0U);
  const auto put_aside = [&](const Piece& piece, std::size_t first, std::size_t end) {
    const std::size_t start = lists_.size();
    for (std::size_t i = first; i < end; ++i) {
      if (const std::uint32_t crossing = lists_[i]; piece.box.meets((*solids_)[crossings_[crossing].solid].box))
        lists_.push_back(crossing);
    }
    unfinished_.push_back({piece, start, lists_.size()});
  };
  for (const Piece& piece : pieces_) put_aside(piece, 0, crossings_.size());
  pieces_.clear();
  while (!unfinished_.empty()) {
    auto [piece, first, end] = unfinished_.back();
    unfinished_.pop_back();
    lists_.resize(end);
    // Neighbours are listed in order of place, so the middle one halves a long list: a floor under many things.
    constexpr std::size_t kLongList = 32;
    if (end - first > kLongList) std::swap(lists_[first], lists_[first + (end - first) / 2]);
    while (first < end && !take_from(piece, crossings_[lists_[first]])) ++first;
    if (first == end) {
      pieces_.push_back(piece);
    } else {
      for (const Piece& rest : left_over_) put_aside(rest, first + 1, end);
    }
  }
}

Boundary carve_faces(const SolidSet& solids, double slack, std::int32_t reach, const CarveFace& carve) {
  constexpr std::size_t kSolidsAtOnce = 256;
  reach += static_cast<std::int32_t>(slack) + 1;
  std::vector<BoundaryWriter> writers(block_count(solids.size(), kSolidsAtOnce));
  parallel_blocks(solids.size(), kSolidsAtOnce, [&](std::size_t begin, std::size_t end) {
    Carver carver(slack, writers[begin / kSolidsAtOnce].arena);
    std::vector<std::uint32_t> neighbours;
    for (auto solid = static_cast<std::uint32_t>(begin); solid < end; ++solid) {
      solids.find(solids[solid].box.grown(reach), neighbours);
      std::erase(neighbours, solid);
      for (const Polygon* face : solids[solid].faces) {
        if (face == nullptr) continue;
        carver.start(*face, solids, neighbours, reach);
        carve(solid, *face, carver, writers[begin / kSolidsAtOnce]);
      }
    }
  });

  Boundary boundary;
  for (BoundaryWriter& writer : writers) {
    boundary.parts.insert(boundary.parts.end(), writer.parts.begin(), writer.parts.end());
    boundary.storage.push_back(std::move(writer.arena));
  }
  return boundary;
}

Boundary boundary_of_union(const SolidSet& solids, double slack, std::int32_t gap,
                           const std::function<bool(const Polygon&)>& wanted) {
  return carve_faces(solids, slack, gap,
                     [&](std::uint32_t solid, const Polygon& /*face*/, Carver& carver, BoundaryWriter& writer) {
                       carver.subtract([&](std::uint32_t other) {
                         return Cover{true, true, other > solid, static_cast<double>(gap)};
                       });
                       for (const Carver::Piece& piece : carver.pieces()) {
                         if (!wanted || wanted(*piece.polygon)) writer.add(*piece.polygon, solid);
                       }
                     });
}

}  // namespace partita
