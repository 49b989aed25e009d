#include "cells/boundary.h"

#include <cmath>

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
  find(padded({nearest, nearest}, static_cast<std::int32_t>(margin) + 1), found);
  std::erase_if(found, [&](std::uint32_t index) { return !solids_[index].holds(point, margin); });
}

void Carver::start(const Polygon& face, const SolidSet& solids, std::span<const std::uint32_t> neighbours,
                   std::int32_t reach) {
  scratch_.clear();
  solids_ = &solids;
  reach_ = reach;
  pieces_.assign(1, {&face, padded(face.bounds(), reach)});
  near_.clear();
  for (const std::uint32_t index : neighbours) {
    if (overlap(pieces_[0].box, solids[index].box)) near_.push_back(index);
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
      cutters_.push_back(&plane);
    } else {
      return false;
    }
    return true;
  });
  return is_near && is_taken;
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

void Carver::subtract_one(const Crossing& crossing) {
  const Polytope& solid = (*solids_)[crossing.solid];
  next_pieces_.clear();
  for (const Piece& piece : pieces_) {
    const std::size_t size_before = next_pieces_.size();
    const Polygon* rest =
        overlap(piece.box, solid.box) && meets(*piece.polygon, solid, crossing.cover) ? piece.polygon : nullptr;
    for (std::size_t i = 0; rest != nullptr && i < cutters_.size(); ++i) {
      const Side side = i == 0 ? Side::kSpanning : rest->side_of(*cutters_[i], slack_);
      if (side == Side::kSpanning) {
        const Halves halves = rest->cut(*cutters_[i], scratch_);
        next_pieces_.push_back({halves.front, padded(halves.front->bounds(), reach_)});
        rest = halves.back;
      } else if (side != Side::kBack) {
        rest = nullptr;
      }
    }
    if (rest != nullptr) {
      taken_.push_back({rest, crossing.solid, gap_});
    } else {
      // It passes the solid by, so the cuts were not needed.
      next_pieces_.resize(size_before);
      next_pieces_.push_back(piece);
    }
  }
  std::swap(pieces_, next_pieces_);
}

Boundary carve_faces(const SolidSet& solids, double slack, std::int32_t reach, const CarveFace& carve) {
  constexpr std::size_t kSolidsAtOnce = 256;
  reach += static_cast<std::int32_t>(slack) + 1;
  std::vector<BoundaryWriter> writers(block_count(solids.size(), kSolidsAtOnce));
  parallel_blocks(solids.size(), kSolidsAtOnce, [&](std::size_t begin, std::size_t end) {
    Carver carver(slack);
    std::vector<std::uint32_t> neighbours;
    for (auto solid = static_cast<std::uint32_t>(begin); solid < end; ++solid) {
      solids.find(padded(solids[solid].box, reach), neighbours);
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
