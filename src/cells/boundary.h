// The surface of many overlapping convex solids: each face, less what its neighbours cover.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "cells/solid_set.h"
#include "geom/classify.h"

namespace partita {

/// Which parts of a face a solid takes away.
struct Cover {
  bool inside = false;
  bool against = false;  ///< On its surface, facing it.
  bool along = false;    ///< On its surface, facing as that does.
  double gap = 0;        ///< A face that looks at the solid from no farther than this is against it.

  [[nodiscard]] bool takes_any() const { return inside || against || along; }
};

/// Cuts one face at a time. The pieces last until the next `start`.
class Carver {
 public:
  /// `slack` is as for `Polygon::side_of`. Pieces may point to planes in `lasting`.
  Carver(double slack, Arena& lasting) : slack_(slack), lasting_(lasting) {}

  struct Piece {
    const Polygon* polygon;
    GridBox box;
  };

  /// Begins with all of `face`, and notes the solids of `neighbours` that come within `reach` of its box.
  void start(const Polygon& face, const SolidSet& solids, std::span<const std::uint32_t> neighbours,
             std::int32_t reach);

  /// Takes away what each neighbour covers. `cover_by` gets its place in the set. Returns whether anything went.
  template <class CoverBy>
  bool subtract(CoverBy&& cover_by) {
    taken_.clear();
    crossings_.clear();
    if (pieces_.empty()) return false;
    for (const std::uint32_t index : near_) {
      const Cover cover = cover_by(index);
      if (cover.takes_any() && note(index, cover)) break;
    }
    if (!crossings_.empty()) subtract_crossings();
    return !taken_.empty();
  }

  template <class IsUnwanted>
  void drop_if(IsUnwanted&& is_unwanted) {
    std::erase_if(pieces_, [&](const Piece& piece) { return is_unwanted(*piece.polygon); });
  }

  [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }

  struct Taken {
    const Polygon* polygon;
    std::uint32_t solid;
    double gap;  ///< 0 if it touches the solid.
  };
  /// What the last `subtract` took away.
  [[nodiscard]] std::span<const Taken> taken() const { return taken_; }

 private:
  struct Crossing {
    std::uint32_t solid;
    Cover cover;
  };

  /// A piece, and a run of `lists_`: the crossings that may yet take from it.
  struct Unfinished {
    Piece piece;
    std::size_t first;
    std::size_t end;
  };

  /// Returns whether the solid takes all that there is, so that no other matters.
  bool note(std::uint32_t solid, Cover cover);
  void subtract_crossings();
  /// Returns whether the solid took anything, and then `left_over_` has the rest.
  bool take_from(const Piece& piece, const Crossing& crossing);
  /// False if the solid leaves the polygon alone. Else `cutters_` has the planes that it spans.
  bool meets(const Polygon& polygon, const Polytope& solid, Cover cover);

  /// Returns false if that leaves nothing to take.
  bool settle_ties(const Polygon& polygon, const Polytope& solid, bool loses_ties);

  struct Cutter {
    const GridPlane* plane;
    double slack;
  };

  double slack_;
  Arena& lasting_;
  Arena scratch_;
  const SolidSet* solids_ = nullptr;
  std::int32_t reach_ = 0;
  double gap_ = 0;
  std::vector<std::uint32_t> near_;
  std::vector<Crossing> crossings_;
  std::vector<Cutter> cutters_;
  std::vector<Piece> pieces_;
  std::vector<Piece> left_over_;
  std::vector<Unfinished> unfinished_;
  std::vector<std::uint32_t> lists_;
  std::vector<Taken> taken_;
};

/// Polygons for a tree to be built from, and the memory that they are in.
struct Boundary {
  std::vector<PolygonPart> parts;
  std::vector<Arena> storage;
};

/// Where a job keeps the pieces of some faces.
class BoundaryWriter {
 public:
  void add(const Polygon& piece, std::uint32_t face, Mark mark = Mark::kUnused) {
    parts.emplace_back(piece.with_face(face, arena), mark);
  }

  std::vector<PolygonPart> parts;
  Arena arena;
};

/// Calls `carve(solid, face, carver, writer)` for each face of each solid, on many threads, with `carver` started on
/// the face. `reach` is the largest gap that it will use.
using CarveFace = std::function<void(std::uint32_t solid, const Polygon& face, Carver& carver, BoundaryWriter& writer)>;
Boundary carve_faces(const SolidSet& solids, double slack, std::int32_t reach, const CarveFace& carve);

/// The surface of the union, less the pieces that `wanted` refuses. `gap` is as in `Cover`.
Boundary boundary_of_union(const SolidSet& solids, double slack, std::int32_t gap,
                           const std::function<bool(const Polygon&)>& wanted);

}  // namespace partita
