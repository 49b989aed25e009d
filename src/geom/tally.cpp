#include "geom/tally.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geom/tally.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Block = PolygonSample::Block;

/// Returns how many blocks the polygons have. If that is more than `blocks` holds, the copy is incomplete.
std::size_t copy_corners(PolygonList polygons, GridPoint center, std::span<Block> blocks, std::uint32_t* starts,
                         Boxf& box) {
  const hn::CappedTag<float, CornerBlock::kSize> tag;
  const hn::RebindToSigned<decltype(tag)> int_tag;
  // The centre is a corner, so 0 is inside the box.
  auto min_x = hn::Zero(tag), min_y = min_x, min_z = min_x;  // NOLINT(readability-isolate-declaration)
  auto max_x = min_x, max_y = min_x, max_z = min_x;          // NOLINT(readability-isolate-declaration)

  std::size_t count = 0;
  for (const PolygonPart polygon : polygons) {
    *starts++ = static_cast<std::uint32_t>(count);
    for (const CornerBlock& from : polygon->blocks()) {
      Block& to = blocks[std::min(count++, blocks.size() - 1)];
      for (std::size_t lane = 0; lane < CornerBlock::kSize; lane += hn::Lanes(tag)) {
        const auto x = hn::ConvertTo(tag, hn::Sub(hn::LoadU(int_tag, &from.axes[0][lane]), hn::Set(int_tag, center.x)));
        const auto y = hn::ConvertTo(tag, hn::Sub(hn::LoadU(int_tag, &from.axes[1][lane]), hn::Set(int_tag, center.y)));
        const auto z = hn::ConvertTo(tag, hn::Sub(hn::LoadU(int_tag, &from.axes[2][lane]), hn::Set(int_tag, center.z)));
        hn::StoreU(x, tag, &to.axes[0][lane]);
        hn::StoreU(y, tag, &to.axes[1][lane]);
        hn::StoreU(z, tag, &to.axes[2][lane]);
        min_x = hn::Min(min_x, x), min_y = hn::Min(min_y, y), min_z = hn::Min(min_z, z);
        max_x = hn::Max(max_x, x), max_y = hn::Max(max_y, y), max_z = hn::Max(max_z, z);
      }
    }
  }
  *starts = static_cast<std::uint32_t>(count);
  box.min = {hn::GetLane(hn::MinOfLanes(tag, min_x)), hn::GetLane(hn::MinOfLanes(tag, min_y)),
             hn::GetLane(hn::MinOfLanes(tag, min_z))};
  box.max = {hn::GetLane(hn::MaxOfLanes(tag, max_x)), hn::GetLane(hn::MaxOfLanes(tag, max_y)),
             hn::GetLane(hn::MaxOfLanes(tag, max_z))};
  return count;
}

void count_sides(const Block* blocks, std::span<const std::uint32_t> ends, float margin, const PlaneBatch& batch,
                 Tally& tally) {
  const hn::CappedTag<float, PlaneBatch::kCapacity> tag;
  const hn::RebindToSigned<decltype(tag)> int_tag;
  for (std::size_t lane = 0; lane < batch.size; lane += hn::Lanes(tag)) {
    const auto normal_x = hn::Load(tag, &batch.normal_x[lane]);
    const auto normal_y = hn::Load(tag, &batch.normal_y[lane]);
    const auto normal_z = hn::Load(tag, &batch.normal_z[lane]);
    const auto front_from = hn::Add(hn::Load(tag, &batch.heights[lane]), hn::Set(tag, margin));
    const auto back_from = hn::Sub(hn::Load(tag, &batch.heights[lane]), hn::Set(tag, margin));
    const auto height_of = [&](const Block& block, std::size_t corner) HWY_ATTR {
      const auto x = hn::Mul(normal_x, hn::Set(tag, block.axes[0][corner]));
      const auto y = hn::Mul(normal_y, hn::Set(tag, block.axes[1][corner]));
      return hn::Add(hn::Add(x, y), hn::Mul(normal_z, hn::Set(tag, block.axes[2][corner])));
    };

    const auto one = hn::Set(int_tag, 1);
    auto reach_front = hn::Zero(int_tag);
    auto reach_back = hn::Zero(int_tag);
    auto cut = hn::Zero(int_tag);
    const Block* block = blocks;
    for (const std::uint32_t end : ends) {
      auto lowest = hn::Set(tag, Boxf::kFar);
      auto highest = hn::Set(tag, -Boxf::kFar);
      do {
        const auto a = height_of(*block, 0);
        const auto b = height_of(*block, 1);
        const auto c = height_of(*block, 2);
        const auto d = height_of(*block, 3);
        lowest = hn::Min(lowest, hn::Min(hn::Min(a, b), hn::Min(c, d)));
        highest = hn::Max(highest, hn::Max(hn::Max(a, b), hn::Max(c, d)));
      } while (++block != blocks + end);
      const auto in_front = hn::IfThenElseZero(hn::RebindMask(int_tag, hn::Gt(highest, front_from)), one);
      const auto behind = hn::IfThenElseZero(hn::RebindMask(int_tag, hn::Lt(lowest, back_from)), one);
      reach_front = hn::Add(reach_front, in_front);
      reach_back = hn::Add(reach_back, behind);
      cut = hn::Add(cut, hn::And(in_front, behind));
    }
    hn::Store(hn::Sub(reach_front, cut), int_tag, &tally.front[lane]);
    hn::Store(hn::Sub(reach_back, cut), int_tag, &tally.back[lane]);
    hn::Store(cut, int_tag, &tally.cut[lane]);
  }
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita {

HWY_EXPORT(copy_corners);
HWY_EXPORT(count_sides);

void PolygonSample::load(PolygonList polygons, double slack) {
  size_ = polygons.size();
  center_ = polygons[0]->position(0);
  if (starts_.size() <= size_) starts_.resize(size_ + 1);
  std::size_t needed = size_;
  do {
    if (blocks_.size() < needed) blocks_.resize(2 * needed);
    needed = HWY_DYNAMIC_DISPATCH(copy_corners)(polygons, polygons[0]->ticks(0), blocks_, starts_.data(), box_);
  } while (needed > blocks_.size());

  // A corner on a plane must count as on it, whatever floats make of the sum.
  const Vec3f extent = box_.size();
  margin_ =
      static_cast<float>(std::max(slack, kCornerError) * kTicksPerStep) + (extent.x + extent.y + extent.z) * 0x1p-22F;
}

void PolygonSample::tally(const PlaneBatch& batch, Tally& tally) const {
  HWY_DYNAMIC_DISPATCH(count_sides)(blocks_.data(), std::span(starts_).subspan(1, size_), margin_, batch, tally);
}

}  // namespace partita
#endif
