// Proposes partitions for a list of pieces, and ranks them.
#pragma once

#include <optional>
#include <vector>

#include "base/hash.h"
#include "pipelines/doom/map_pieces.h"
#include "pipelines/doom/partition_costs.h"

namespace partita::doom {

struct Proposal {
  Divider divider;
  float cost = 0;
};

/// How hard to look.
struct SearchEffort {
  std::uint32_t lines;       ///< At most so many partitions along lines...
  std::uint32_t separators;  ///< ...and so many through corners.
  std::uint32_t separators_per_piece;
  std::uint32_t fewest_for_separator;  ///< A shorter list gets none.
  float imbalance;
};

/// What it gives depends on the list alone.
class PartitionChooser {
 public:
  PartitionChooser(const MapPieces& map, SearchEffort effort)
      : map_(map),
        effort_(effort),
        batches_((effort.lines + effort.separators) / PartitionBatch::kCapacity + 1),
        sources_(effort.lines + effort.separators) {}

  void rank(PieceList pieces);
  /// The cheapest that has not been taken since `rank`.
  std::optional<Proposal> take_cheapest();

 private:
  struct Source {
    const Divider* line;  ///< Null for a separator.
    FixedPoint from;
    FixedPoint to;
  };

  void add(RoughLine line, const Source& source);
  void propose_lines(PieceList pieces);
  void propose_separators(PieceList pieces);
  void propose_separator(FixedPoint from, FixedPoint to);
  void price(PieceList pieces);
  void spare_polyobjects(PieceList pieces);
  [[nodiscard]] std::size_t cheapest() const;
  [[nodiscard]] FixedPoint corner_of(PieceList pieces);
  float& cost_of(std::size_t i) { return batches_[i / PartitionBatch::kCapacity].cost[i % PartitionBatch::kCapacity]; }
  [[nodiscard]] RoughLine line_of(std::size_t i) const;

  const MapPieces& map_;
  SearchEffort effort_;
  Random random_{0};
  std::vector<PartitionBatch> batches_;
  std::vector<Source> sources_;
  std::size_t count_ = 0;
  /// For each slot: the round in which a line was last proposed, and the rest of its hash.
  std::vector<std::uint64_t> proposed_ = std::vector<std::uint64_t>(1024);
  std::uint64_t round_ = 0;
};

}  // namespace partita::doom
