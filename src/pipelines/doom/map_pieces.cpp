#include "pipelines/doom/map_pieces.h"

#include <cmath>

namespace partita::doom {
namespace {

std::uint16_t hash_of_line(RoughLine line) {
  const float sign = line.nx > 0 || (line.nx == 0 && line.ny > 0) ? 1 : -1;
  const auto slope = static_cast<std::int32_t>(sign * line.ny * 0x1p18F);
  const auto offset = static_cast<std::int32_t>(sign * line.offset * 64);
  return static_cast<std::uint16_t>(
      (static_cast<std::uint32_t>(slope) * 0x85ebca6b + static_cast<std::uint32_t>(offset)) * 0x9e3779b1 >> 16);
}

/// A long line stands for more floor, where the time to find a point's subsector counts.
float weight_of(const LinePiece& piece) {
  const float size =
      std::abs(piece.rough_ends[1].x - piece.rough_ends[0].x) + std::abs(piece.rough_ends[1].y - piece.rough_ends[0].y);
  return 8 + size;
}

/// A sector is taken to be self-referencing if half its sides or more have it behind them too. Fewer are triggers.
std::vector<int> self_reference_votes(const Map& map) {
  std::vector<int> votes(map.sectors.size());
  for (const Linedef& line : map.lines) {
    const std::array sectors = {map.sector_of(line, 0), map.sector_of(line, 1)};
    for (const std::uint32_t sector : sectors) {
      if (sector != kNoIndex) votes[sector] += sectors[0] == sectors[1] ? 1 : -1;
    }
  }
  return votes;
}

}  // namespace

RoughLine rough_line_of(const Divider& divider) {
  const auto dx = static_cast<double>(divider.dx);
  const auto dy = static_cast<double>(divider.dy);
  const double shrink = 1 / std::sqrt(dx * dx + dy * dy);
  const auto nx = static_cast<float>(dy * shrink);
  const auto ny = static_cast<float>(-dx * shrink);
  const Point from = divider.from.in_units();
  return {nx, ny, static_cast<float>(nx * from.x + ny * from.y)};
}

LinePiece part_of(const LinePiece& piece, const CutPoint& from, const CutPoint& to) {
  LinePiece part = piece;
  part.ends = {from, to};
  part.rough_ends = {rough_point(from.at), rough_point(to.at)};
  part.weight = weight_of(part);
  return part;
}

MapPieces::MapPieces(const Map& source, bool protect_polyobjects) : map(source) {
  if (protect_polyobjects) polyobjects = find_polyobjects(map);
  const std::vector<int> votes = self_reference_votes(map);
  sides.reserve(2 * map.lines.size());
  pieces.reserve(map.lines.size());
  for (const Linedef& line : map.lines) {
    const Divider front = divider_of(map, line);
    const auto first_side = static_cast<std::uint32_t>(sides.size());
    sides.push_back(front);
    sides.push_back(front.reversed());
    const int side_count = (line.sides[0] != kNoIndex ? 1 : 0) + (line.sides[1] != kNoIndex ? 1 : 0);
    if (side_count == 0 || (front.dx == 0 && front.dy == 0)) continue;
    is_whole &= front.from.is_whole() && front.to().is_whole();

    LinePiece piece{};
    piece.side = first_side + (line.sides[0] == kNoIndex ? 1 : 0);
    piece.carrier = &sides[piece.side];
    piece.rough_line = rough_line_of(*piece.carrier);
    piece.line_hash = hash_of_line(piece.rough_line);
    piece.need = static_cast<float>(side_count - 1);
    const std::uint32_t sector = sector_of(piece.side);
    piece.is_self_referencing = sector == sector_of(piece.side ^ 1) && votes[sector] >= 0;
    has_self_reference |= piece.is_self_referencing;
    // A slanted line bends where a cut is rounded. Authors ask for a line to be spared with a tag in the 900s.
    const bool is_spared = (map.format == MapFormat::kDoom && line.tag / 100 == 9) || polyobjects.moves(first_side / 2);
    const bool may_bend = map.format != MapFormat::kUdmf && front.dx != 0 && front.dy != 0;
    piece.cut_cost = static_cast<float>(side_count) * (is_spared ? 16.0F : 1.0F) * (may_bend ? 1.25F : 1.0F);
    pieces.push_back(part_of(piece, {piece.carrier->from}, {piece.carrier->to()}));
  }
}

}  // namespace partita::doom
