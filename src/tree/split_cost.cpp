#include "tree/split_cost.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tree/split_cost.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

Cheapest find_cheapest(const Tally& tally, std::size_t size, const CostModel& model) {
  const hn::CappedTag<float, PlaneBatch::kCapacity> tag;
  const hn::RebindToSigned<decltype(tag)> int_tag;
  const auto parts_in = [&](const std::int32_t& counts) HWY_ATTR {
    return hn::Mul(hn::ConvertTo(tag, hn::Load(int_tag, &counts)), hn::Set(tag, model.scale));
  };
  // Halving a patch of n faces cuts about sqrt(n) of them. Summed over a subtree, that gives this form; the
  // two numbers are fitted to real models.
  const auto cuts_below = [&](decltype(hn::Zero(tag)) parts) HWY_ATTR {
    const auto root = hn::Max(hn::Sub(hn::Sqrt(parts), hn::Set(tag, 2.2F)), hn::Zero(tag));
    return hn::Mul(hn::Mul(root, root), hn::Set(tag, 0.5F));
  };

  Cheapest best{0, Boxf::kFar};
  for (std::size_t lane = 0; lane < size; lane += hn::Lanes(tag)) {
    const auto front = parts_in(tally.front[lane]);
    const auto back = parts_in(tally.back[lane]);
    const auto cut = parts_in(tally.cut[lane]);
    const auto below = hn::Add(cuts_below(hn::Add(front, cut)), cuts_below(hn::Add(back, cut)));
    const auto imbalance = hn::Mul(hn::AbsDiff(front, back), hn::Set(tag, model.imbalance));
    const auto cost = hn::Add(hn::Add(cut, below), hn::Add(imbalance, hn::Set(tag, model.separator)));

    const auto useful = hn::Gt(hn::Min(front, back), hn::Set(tag, model.separator > 0 ? 0.0F : -1.0F));
    const auto costs = hn::IfThenElse(hn::And(useful, hn::FirstN(tag, size - lane)), cost, hn::Set(tag, Boxf::kFar));
    const auto least = hn::MinOfLanes(tag, costs);
    const auto first = static_cast<std::size_t>(hn::FindFirstTrue(tag, hn::Eq(costs, least)));
    if (hn::GetLane(least) < best.cost) best = {lane + first, hn::GetLane(least)};
  }
  return best;
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita {

HWY_EXPORT(find_cheapest);

Cheapest cheapest(const Tally& tally, std::size_t size, const CostModel& model) {
  return HWY_DYNAMIC_DISPATCH(find_cheapest)(tally, size, model);
}

}  // namespace partita
#endif
