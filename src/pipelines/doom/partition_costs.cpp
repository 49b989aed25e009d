#include "pipelines/doom/partition_costs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipelines/doom/partition_costs.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace partita::doom::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void price_kernel(PieceList pieces, const PartitionPrices& prices, std::span<PartitionBatch> batches) {
  const hn::CappedTag<float, PartitionBatch::kCapacity> tag;
  const auto zero = hn::Zero(tag);
  for (PartitionBatch& batch : batches) {
    for (std::size_t lane = 0; lane < PartitionBatch::kCapacity; lane += hn::Lanes(tag)) {
      const auto nx = hn::Load(tag, &batch.nx[lane]);
      const auto ny = hn::Load(tag, &batch.ny[lane]);
      const auto front_from = hn::Add(hn::Load(tag, &batch.offset[lane]), hn::Set(tag, kRoughness));
      const auto back_from = hn::Sub(hn::Load(tag, &batch.offset[lane]), hn::Set(tag, kRoughness));
      // NOLINTNEXTLINE(readability-isolate-declaration)
      auto front = zero, back = zero, cuts = zero, served = zero;
      auto most_low = hn::Set(tag, -kUselessPartition);
      auto least_high = hn::Set(tag, kUselessPartition);
      float total = 0;
      for (const PiecePart part : pieces) {
        const LinePiece& piece = *part.shape();
        const auto [a, b] = piece.rough_ends;
        const auto first = hn::Add(hn::Mul(nx, hn::Set(tag, a.x)), hn::Mul(ny, hn::Set(tag, a.y)));
        const auto second = hn::Add(hn::Mul(nx, hn::Set(tag, b.x)), hn::Mul(ny, hn::Set(tag, b.y)));
        const auto high = hn::Max(first, second);
        const auto low = hn::Min(first, second);
        const auto in_front = hn::Gt(high, front_from);
        const auto behind = hn::Lt(low, back_from);
        const auto weight = hn::Set(tag, piece.weight);
        front = hn::IfThenElse(in_front, hn::Add(front, weight), front);
        back = hn::IfThenElse(behind, hn::Add(back, weight), back);
        cuts = hn::IfThenElse(hn::And(in_front, behind), hn::Add(cuts, hn::Set(tag, piece.cut_cost)), cuts);
        served = hn::IfThenElse(hn::Or(in_front, behind), served, hn::Add(served, hn::Set(tag, piece.need)));
        most_low = hn::Max(most_low, low);
        least_high = hn::Min(least_high, high);
        total += piece.weight;
      }

      const auto is_separator = hn::Gt(hn::Load(tag, &batch.is_separator[lane]), zero);
      const auto divides = hn::And(hn::And(hn::Gt(front, zero), hn::Gt(back, zero)),
                                   hn::And(hn::Ge(most_low, back_from), hn::Le(least_high, front_from)));
      const auto serves = hn::Gt(served, zero);
      const auto is_useful = hn::Or(hn::Or(serves, divides), hn::AndNot(is_separator, hn::Gt(back, zero)));
      const auto lean = hn::Mul(hn::Sub(front, back), hn::Set(tag, 1 / total));
      auto cost = hn::Add(cuts, hn::Mul(hn::Mul(lean, lean), hn::Set(tag, prices.imbalance)));
      cost = hn::Sub(cost, hn::Mul(served, hn::Set(tag, prices.served)));
      cost = hn::Add(cost, hn::IfThenElseZero(hn::AndNot(serves, is_separator), hn::Set(tag, prices.separator)));
      hn::Store(hn::IfThenElse(is_useful, cost, hn::Set(tag, kUselessPartition)), tag, &batch.cost[lane]);
    }
  }
}

}  // namespace partita::doom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita::doom {

HWY_EXPORT(price_kernel);

void price_partitions(PieceList pieces, const PartitionPrices& prices, std::span<PartitionBatch> batches) {
  HWY_DYNAMIC_DISPATCH(price_kernel)(pieces, prices, batches);
}

}  // namespace partita::doom
#endif
