#include "geom/classify.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geom/classify.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <bool kExact>
HWY_INLINE void classify_with(PolygonList polygons, const GridPlane& plane, double margin, Side* sides) {
  const hn::CappedTag<double, CornerBlock::kSize> tag;
  const hn::Rebind<std::int32_t, decltype(tag)> int_tag;
  const auto normal_x = hn::Set(tag, plane.unit.normal.x);
  const auto normal_y = hn::Set(tag, plane.unit.normal.y);
  const auto normal_z = hn::Set(tag, plane.unit.normal.z);
  const auto front_from = hn::Set(tag, (margin - plane.unit.offset) * kTicksPerStep);
  const auto back_from = hn::Set(tag, (-margin - plane.unit.offset) * kTicksPerStep);

  constexpr std::size_t kLookAhead = 16;
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    polygons[std::min(i + kLookAhead, polygons.size() - 1)]->prefetch();
    bool in_front = false;
    bool behind = false;
    bool close = false;
    const std::span<const CornerBlock> blocks = polygons[i]->blocks();
    const CornerBlock* block = blocks.data();
    do {
      for (std::size_t lane = 0; lane < CornerBlock::kSize; lane += hn::Lanes(tag)) {
        const auto x = hn::PromoteTo(tag, hn::LoadU(int_tag, &block->axes[0][lane]));
        const auto y = hn::PromoteTo(tag, hn::LoadU(int_tag, &block->axes[1][lane]));
        const auto z = hn::PromoteTo(tag, hn::LoadU(int_tag, &block->axes[2][lane]));
        const auto height = hn::Add(hn::Add(hn::Mul(x, normal_x), hn::Mul(y, normal_y)), hn::Mul(z, normal_z));
        const auto front_lanes = hn::Gt(height, front_from);
        const auto back_lanes = hn::Lt(height, back_from);
        in_front |= !hn::AllFalse(tag, front_lanes);
        behind |= !hn::AllFalse(tag, back_lanes);
        if (kExact) close |= !hn::AllTrue(tag, hn::Or(front_lanes, back_lanes));
      }
    } while (++block != blocks.data() + blocks.size());

    sides[i] = static_cast<Side>(static_cast<int>(in_front) + 2 * static_cast<int>(behind));
    if (kExact && close && sides[i] != Side::kSpanning) sides[i] = polygons[i]->side_of(plane);
  }
}

void classify_kernel(PolygonList polygons, const GridPlane& plane, double slack, Side* sides) {
  if (slack == 0) {
    classify_with<true>(polygons, plane, kCornerError, sides);
  } else {
    classify_with<false>(polygons, plane, slack, sides);
  }
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita {

HWY_EXPORT(classify_kernel);

void classify(PolygonList polygons, const GridPlane& plane, double slack, std::span<Side> sides) {
  HWY_DYNAMIC_DISPATCH(classify_kernel)(polygons, plane, slack, sides.data());
}

Convexity convexity_of(PolygonList polygons, double slack) {
  // Most lists fail at once, so go in short runs.
  std::array<Side, 32> sides;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  Side seen = Side::kOn;
  const GridPlane* last_plane = nullptr;
  for (const PolygonPart polygon : polygons) {
    if (last_plane != nullptr && last_plane->unit == polygon->support().unit) continue;
    last_plane = &polygon->support();
    for (std::size_t first = 0; first < polygons.size(); first += sides.size()) {
      const PolygonList run = polygons.subspan(first, std::min(sides.size(), polygons.size() - first));
      classify(run, *last_plane, slack, sides);
      for (std::size_t i = 0; i < run.size(); ++i) seen = seen | sides[i];
      if (seen == Side::kSpanning) return {false, false};
    }
  }
  return {seen != Side::kBack, seen != Side::kFront};
}

}  // namespace partita
#endif
