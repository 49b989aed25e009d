// What each of many partitions would cost, one to a SIMD lane.
#pragma once

#include <limits>
#include <vector>

#include "pipelines/doom/line_piece.h"

namespace partita::doom {

inline constexpr float kUselessPartition = std::numeric_limits<float>::infinity();

struct PartitionBatch {
  static constexpr std::size_t kCapacity = 16;
  using Lanes = std::array<float, kCapacity>;

  alignas(64) Lanes nx{};
  Lanes ny{};
  Lanes offset{};
  /// 0 along a line, which is of use if anything is behind it. 1 for a separator, which needs a whole piece each side.
  Lanes is_separator{};
  Lanes cost{};
};

struct PartitionPrices {
  float imbalance;  ///< For all the weight on one side.
  float separator;
  float served;  ///< Taken off for each two-sided piece on the partition.
};

/// Sets each lane's `cost`.
void price_partitions(PieceList pieces, const PartitionPrices& prices, std::span<PartitionBatch> batches);

}  // namespace partita::doom
