#include "pipelines/doom/partition_chooser.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace partita::doom {
namespace {

constexpr std::size_t kLanes = PartitionBatch::kCapacity;

bool parts_points(RoughLine line, std::span<const RoughPoint> points) {
  return std::ranges::any_of(points, [&](RoughPoint at) { return line.height_of(at) > kRoughness; }) &&
         std::ranges::any_of(points, [&](RoughPoint at) { return line.height_of(at) < -kRoughness; });
}

}  // namespace

inline void PartitionChooser::add(RoughLine line, const Source& source) {
  PartitionBatch& batch = batches_[count_ / kLanes];
  const std::size_t lane = count_ % kLanes;
  batch.nx[lane] = line.nx;
  batch.ny[lane] = line.ny;
  batch.offset[lane] = line.offset;
  batch.is_separator[lane] = source.line == nullptr ? 1 : 0;
  sources_[count_++] = source;
}

RoughLine PartitionChooser::line_of(std::size_t i) const {
  const PartitionBatch& batch = batches_[i / kLanes];
  return {batch.nx[i % kLanes], batch.ny[i % kLanes], batch.offset[i % kLanes]};
}

void PartitionChooser::propose_lines(PieceList pieces) {
  round_ += 1 << 16;
  const auto propose = [&](PiecePart part) {
    if (!is_open(part)) return;
    const std::uint64_t stamp = round_ + part->line_hash;
    if (std::exchange(proposed_[part->line_hash % 1024], stamp) != stamp)
      add(part->rough_line, {part->carrier, {}, {}});
  };
  const auto count = static_cast<std::uint32_t>(pieces.size());
  if (count <= effort_.lines) {
    std::ranges::for_each(pieces, propose);
    return;
  }
  for (std::uint32_t tries = 0; tries < 3 * effort_.lines && count_ < effort_.lines; ++tries) {
    propose(pieces[random_.below(count)]);
  }
}

FixedPoint PartitionChooser::corner_of(PieceList pieces) {
  const std::uint32_t pick = random_.below(2 * static_cast<std::uint32_t>(pieces.size()));
  const LinePiece& piece = *pieces[pick / 2].shape();
  // A line through a rounded point would leave a sliver, and the nodes of a whole map have no fractions.
  for (const std::uint32_t end : {pick % 2, 1 - pick % 2}) {
    const CutPoint& point = piece.ends[end];
    if (point.cutter == nullptr && (point.at.is_whole() || !map_.is_whole)) return point.at;
  }
  return piece.carrier->from;
}

void PartitionChooser::propose_separator(FixedPoint from, FixedPoint to) {
  const Divider divider = Divider::through(from, to);
  if (from == to || std::max(std::abs(divider.dx), std::abs(divider.dy)) >= std::int64_t{1} << 31) return;
  add(rough_line_of(divider), {nullptr, from, to});
}

void PartitionChooser::propose_separators(PieceList pieces) {
  const std::size_t count = std::min<std::size_t>(effort_.separators, pieces.size() * effort_.separators_per_piece);
  const auto towards_zero = [](std::int32_t value) { return value + (value > 0 ? -64 : 64) * kFixedUnit; };
  for (std::size_t i = 0; i < count; ++i) {
    const FixedPoint at = corner_of(pieces);
    if (5 * i >= 2 * count) {
      propose_separator(at, corner_of(pieces));
    } else if (i % 2 == 1) {
      add({0, 1, rough_point(at).y}, {nullptr, at, {towards_zero(at.x), at.y}});
    } else {
      add({1, 0, rough_point(at).x}, {nullptr, at, {at.x, towards_zero(at.y)}});
    }
  }
}

void PartitionChooser::price(PieceList pieces) {
  // Balance is worth more the more pieces there are below. Square roots are the same on every machine.
  const auto size = static_cast<float>(pieces.size());
  // A UDMF map has only GL nodes, in which each further node brings minisegs.
  const bool is_gl = map_.map.format == MapFormat::kUdmf;
  const PartitionPrices prices{.imbalance = effort_.imbalance * std::sqrt(size * std::sqrt(size)),
                               .separator = is_gl ? 1.5F : 0.5F,
                               .served = is_gl ? 0.5F : 0.25F};
  price_partitions(pieces, prices, std::span(batches_).first((count_ + kLanes - 1) / kLanes));
}

void PartitionChooser::spare_polyobjects(PieceList pieces) {
  constexpr float kRoomCost = 200;
  constexpr float kBodyCost = 1000;
  constexpr std::size_t kMostCorners = 128;
  std::vector<std::pair<std::uint32_t, const LinePiece*>> walls;
  for (const PiecePart part : pieces) {
    for (unsigned back = 0; back < (part->is_two_sided() ? 2U : 1U); ++back) {
      const std::uint32_t room = map_.polyobjects.room_of_side[part->side ^ back];
      if (room != kNoIndex) walls.emplace_back(room, part.shape());
    }
  }
  std::ranges::sort(walls);
  for (auto wall = walls.begin(); wall != walls.end();) {
    const std::uint32_t room = wall->first;
    std::vector<RoughPoint> corners;
    for (; wall != walls.end() && wall->first == room; ++wall) {
      corners.insert(corners.end(), wall->second->rough_ends.begin(), wall->second->rough_ends.end());
    }
    for (std::size_t i = 0; i < count_; ++i) {
      if (!parts_points(line_of(i), corners)) continue;
      // A large room has to be cut anyway.
      if (corners.size() <= kMostCorners) cost_of(i) += kRoomCost;
      for (const auto& body : map_.polyobjects.rooms[room].bodies) {
        if (parts_points(line_of(i), body)) cost_of(i) += kBodyCost;
      }
    }
  }
}

void PartitionChooser::rank(PieceList pieces) {
  random_ = Random(std::uint64_t{pieces[0]->side} << 32 ^ pieces.size());
  count_ = 0;
  propose_lines(pieces);
  // A separator could part the outside of a self-referencing sector from the walls that say where it really is.
  const bool needs_its_walls = map_.has_self_reference && pieces.size() <= 48 &&
                               std::ranges::any_of(pieces, [](PiecePart part) { return part->is_self_referencing; });
  if (pieces.size() >= effort_.fewest_for_separator && !needs_its_walls) propose_separators(pieces);
  if (count_ == 1) {
    cost_of(0) = 0;
    return;
  }
  price(pieces);
  if (!map_.polyobjects.rooms.empty()) spare_polyobjects(pieces);
}

std::size_t PartitionChooser::cheapest() const {
  std::size_t best = count_;
  float least = kUselessPartition;
  for (std::size_t i = 0; i < count_; ++i) {
    const float cost = batches_[i / kLanes].cost[i % kLanes];
    best = cost < least ? i : best;
    least = std::min(least, cost);
  }
  return best;
}

std::optional<Proposal> PartitionChooser::take_cheapest() {
  const std::size_t best = cheapest();
  if (best == count_) return {};
  const float cost = std::exchange(cost_of(best), kUselessPartition);
  const Source& source = sources_[best];
  if (source.line != nullptr) return Proposal{*source.line, cost};
  return Proposal{Divider::through(source.from, source.to), cost};
}

}  // namespace partita::doom
