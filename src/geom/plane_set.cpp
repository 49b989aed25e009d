#include "geom/plane_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geom/plane_set.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "base/mask_bits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

SideMasks mask_sides(const Polygon& polygon, std::span<const PlaneBlock> blocks, double slack) {
  const hn::CappedTag<double, PlaneBlock::kSize> tag;
  const auto margin = hn::Set(tag, slack * kTicksPerStep);
  std::uint64_t front = 0;
  std::uint64_t not_back = 0;
  for (std::size_t plane = 0; plane < blocks.size() * PlaneBlock::kSize; plane += hn::Lanes(tag)) {
    const auto part = [&](std::size_t index) HWY_ATTR {
      return hn::LoadU(tag, &blocks[plane / PlaneBlock::kSize].parts[index][plane % PlaneBlock::kSize]);
    };
    auto low = hn::Set(tag, Box::kFar);
    auto high = hn::Set(tag, -Box::kFar);
    for (const CornerBlock& corners : polygon.blocks()) {
      for (std::size_t corner = 0; corner < CornerBlock::kSize; ++corner) {
        const auto term = [&](std::size_t axis) HWY_ATTR {
          return hn::Mul(part(axis), hn::Set(tag, static_cast<double>(corners.axes[axis][corner])));
        };
        const auto height = hn::Add(hn::Add(term(0), term(1)), term(2));
        low = hn::Min(low, height);
        high = hn::Max(high, height);
      }
    }
    const auto bits_of = [&](auto mask) HWY_ATTR { return std::uint64_t{bits_of_mask(tag, mask)} << plane; };
    front |= bits_of(hn::Gt(hn::Add(high, part(3)), margin));
    not_back |= bits_of(hn::Ge(hn::Add(low, part(3)), hn::Neg(margin)));
  }
  return {front, ~not_back};
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita {

HWY_EXPORT(mask_sides);

std::span<const PlaneBlock> plane_blocks(std::span<const GridPlane> planes, Arena& arena) {
  const std::size_t count = (planes.size() + PlaneBlock::kSize - 1) / PlaneBlock::kSize;
  auto* blocks = static_cast<PlaneBlock*>(arena.allocate(count * sizeof(PlaneBlock)));
  for (std::size_t i = 0; i < count * PlaneBlock::kSize; ++i) {
    const Plane plane = i < planes.size() ? planes[i].unit : Plane{{}, -kGridLimit};
    auto& parts = blocks[i / PlaneBlock::kSize].parts;
    const std::size_t lane = i % PlaneBlock::kSize;
    parts[0][lane] = plane.normal.x;
    parts[1][lane] = plane.normal.y;
    parts[2][lane] = plane.normal.z;
    parts[3][lane] = plane.offset * kTicksPerStep;
  }
  return {blocks, count};
}

SideMasks sides_of(const Polygon& polygon, std::span<const PlaneBlock> blocks, double slack) {
  return HWY_DYNAMIC_DISPATCH(mask_sides)(polygon, blocks, slack);
}

}  // namespace partita
#endif
