// A map as the node builder takes it.
#pragma once

#include <vector>

#include "pipelines/doom/line_piece.h"
#include "pipelines/doom/polyobjects.h"

namespace partita::doom {

/// It points to the map, and its pieces point into it.
struct MapPieces {
  MapPieces(const Map& source, bool protect_polyobjects);
  MapPieces(const MapPieces&) = delete;
  MapPieces& operator=(const MapPieces&) = delete;

  [[nodiscard]] std::uint32_t sector_of(std::uint32_t side) const {
    return map.sector_of(map.lines[side / 2], side % 2);
  }

  const Map& map;
  std::vector<Divider> sides;     ///< Two for each line, whether it has them or not.
  std::vector<LinePiece> pieces;  ///< One for each line that has a length and a sidedef.
  Polyobjects polyobjects;
  bool has_self_reference = false;
  bool is_whole = true;  ///< No line ends on a fraction.
};

[[nodiscard]] RoughLine rough_line_of(const Divider& divider);

/// The part of `piece` between two of its points.
[[nodiscard]] LinePiece part_of(const LinePiece& piece, const CutPoint& from, const CutPoint& to);

}  // namespace partita::doom
