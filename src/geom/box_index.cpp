#include "geom/box_index.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geom/box_index.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void find_touching_boxes(std::span<const BoxIndex::Group> groups, std::size_t lowest_count, const GridBox& box,
                         std::vector<std::uint32_t>& found) {
  const hn::CappedTag<std::int32_t, BoxIndex::kWidth> tag;
  constexpr std::size_t kMostLevels = 8;
  std::array<std::uint32_t, kMostLevels * BoxIndex::kWidth> waiting;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 1;
  waiting[0] = static_cast<std::uint32_t>(groups.size() - 1);
  while (count > 0) {
    const std::uint32_t index = waiting[--count];
    const BoxIndex::Group& group = groups[index];
    std::uint32_t touching = 0;
    for (std::size_t lane = 0; lane < BoxIndex::kWidth; lane += hn::Lanes(tag)) {
      const auto apart = [&](std::size_t axis, std::int32_t low, std::int32_t high) HWY_ATTR {
        return hn::Or(hn::Gt(hn::Load(tag, &group.min[axis][lane]), hn::Set(tag, high)),
                      hn::Lt(hn::Load(tag, &group.max[axis][lane]), hn::Set(tag, low)));
      };
      const auto any_apart = hn::Or(hn::Or(apart(0, box.min.x, box.max.x), apart(1, box.min.y, box.max.y)),
                                    apart(2, box.min.z, box.max.z));
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(tag, hn::Not(any_apart), bits.data());
      touching |= static_cast<std::uint32_t>(bits[0] | bits[1] << 8) << lane;
    }
    for (; touching != 0; touching &= touching - 1) {
      const std::uint32_t child = group.children[static_cast<std::size_t>(std::countr_zero(touching))];
      if (index < lowest_count) {
        found.push_back(child);
      } else {
        waiting[count++] = child;
      }
    }
  }
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita {

HWY_EXPORT(find_touching_boxes);

namespace {

/// Puts two zero bits after each of ten.
std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 16) & 0x030000ff;
  bits = (bits | bits << 8) & 0x0300f00f;
  bits = (bits | bits << 4) & 0x030c30c3;
  return (bits | bits << 2) & 0x09249249;
}

/// Each box's place in the list, in the low half of a number that sorts neighbours together.
std::vector<std::uint64_t> in_morton_order(std::span<const GridBox> boxes) {
  GridBox centers;
  for (const GridBox& box : boxes) centers.add(box.center());
  const GridPoint size = centers.size();
  const int shift =
      std::max(0, static_cast<int>(std::bit_width(static_cast<std::uint32_t>(size[dominant_axis(size)]))) - 10);
  std::vector<std::uint64_t> order(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Vector3<std::uint64_t> at = (boxes[i].center() - centers.min).as<std::uint64_t>();
    order[i] =
        (spread_bits(at.x >> shift) << 2 | spread_bits(at.y >> shift) << 1 | spread_bits(at.z >> shift)) << 32 | i;
  }
  std::ranges::sort(order);
  return order;
}

}  // namespace

BoxIndex::BoxIndex(std::span<const GridBox> boxes) {
  struct Child {
    GridBox box;
    std::uint32_t index;
  };
  std::vector<Child> level;
  level.reserve(boxes.size());
  for (const std::uint64_t key : in_morton_order(boxes)) {
    level.push_back({boxes[static_cast<std::uint32_t>(key)], static_cast<std::uint32_t>(key)});
  }
  groups_.reserve(boxes.size() / (kWidth - 1) + 8);
  while (level.size() > (groups_.empty() ? 0 : 1)) {
    std::size_t parents = 0;
    for (std::size_t first = 0; first < level.size(); first += kWidth) {
      Child parent{{}, static_cast<std::uint32_t>(groups_.size())};
      Group& group = groups_.emplace_back();
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        const Child child = first + lane < level.size() ? level[first + lane] : Child{};
        for (int axis = 0; axis < 3; ++axis) {
          group.min[static_cast<std::size_t>(axis)][lane] = child.box.min[axis];
          group.max[static_cast<std::size_t>(axis)][lane] = child.box.max[axis];
        }
        group.children[lane] = child.index;
        parent.box.add(child.box);
      }
      level[parents++] = parent;
    }
    level.resize(parents);
    if (lowest_count_ == 0) lowest_count_ = parents;
  }
}

void BoxIndex::find(const GridBox& box, std::vector<std::uint32_t>& found) const {
  found.clear();
  if (!groups_.empty()) HWY_DYNAMIC_DISPATCH(find_touching_boxes)(groups_, lowest_count_, box, found);
}

}  // namespace partita
#endif
