#include "geom/box_index.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geom/box_index.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using IntTag = hn::CappedTag<std::int32_t, BoxIndex::kWidth>;

/// A bit for each child that `fails(first lane)` does not rule out.
template <class Fails>
HWY_INLINE std::uint32_t bits_unless(Fails fails) {
  std::uint32_t found = 0;
  for (std::size_t lane = 0; lane < BoxIndex::kWidth; lane += hn::Lanes(IntTag())) {
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(IntTag(), hn::Not(fails(lane)), bits.data());
    found |= static_cast<std::uint32_t>(bits[0] | bits[1] << 8) << lane;
  }
  return found;
}

HWY_INLINE auto are_apart(const BoxIndex::Group& group, std::size_t lane, const GridBox& box) {
  const IntTag tag;
  const auto apart = [&](std::size_t axis, std::int32_t low, std::int32_t high) HWY_ATTR {
    return hn::Or(hn::Gt(hn::Load(tag, &group.min[axis][lane]), hn::Set(tag, high)),
                  hn::Lt(hn::Load(tag, &group.max[axis][lane]), hn::Set(tag, low)));
  };
  return hn::Or(hn::Or(apart(0, box.min.x, box.max.x), apart(1, box.min.y, box.max.y)), apart(2, box.min.z, box.max.z));
}

/// Calls `visit(group index, bits)` for each of the lowest groups from `first` on that may touch the box.
template <class Visit>
HWY_INLINE void visit_lowest(std::span<const BoxIndex::Group> groups, std::size_t first, std::size_t lowest_count,
                             const GridBox& box, Visit visit) {
  constexpr std::size_t kMostLevels = 8;
  std::array<std::uint32_t, kMostLevels * BoxIndex::kWidth> waiting;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 1;
  waiting[0] = static_cast<std::uint32_t>(groups.size() - 1);
  while (count > 0) {
    const std::uint32_t index = waiting[--count];
    const BoxIndex::Group& group = groups[index];
    std::uint32_t touching = bits_unless([&](std::size_t lane) HWY_ATTR { return are_apart(group, lane, box); });
    if (index < lowest_count) {
      visit(index, touching);
      continue;
    }
    for (; touching != 0; touching &= touching - 1) {
      waiting[count] = group.children[static_cast<std::size_t>(std::countr_zero(touching))];
      count += waiting[count] >= first ? 1 : 0;
    }
  }
}

void find_touching_boxes(std::span<const BoxIndex::Group> groups, std::size_t lowest_count, const GridBox& box,
                         std::vector<std::uint32_t>& found) {
  visit_lowest(groups, 0, lowest_count, box, [&](std::uint32_t index, std::uint32_t touching) HWY_ATTR {
    for (; touching != 0; touching &= touching - 1)
      found.push_back(groups[index].children[static_cast<std::size_t>(std::countr_zero(touching))]);
  });
}

/// Those of one of the lowest groups with itself and later ones. `tags` has a row of each group's for each tag.
void add_touching_pairs(std::span<const BoxIndex::Group> groups, std::span<const GridBox> lowest, std::size_t own_index,
                        const std::int32_t* tags, const BoxIndex::PairFilter& filter,
                        std::vector<BoxIndex::Pair>& pairs) {
  const IntTag tag;
  const BoxIndex::Group& own = groups[own_index];
  const auto span_of = [](const GridBox& box) { return dot(box.max - box.min, GridPoint{1, 1, 1}); };
  const std::int64_t large = std::int64_t{4} * span_of(lowest[own_index]);
  const auto row = [&](std::size_t group, std::size_t which) { return tags + (3 * group + which) * BoxIndex::kWidth; };
  visit_lowest(
      groups, own_index, lowest.size(), lowest[own_index], [&](std::uint32_t index, std::uint32_t near) HWY_ATTR {
        const BoxIndex::Group& other = groups[index];
        for (; near != 0; near &= near - 1) {
          const auto i = static_cast<std::size_t>(std::countr_zero(near));
          const GridBox box{{other.min[0][i], other.min[1][i], other.min[2][i]},
                            {other.max[0][i], other.max[1][i], other.max[2][i]}};
          if (span_of(box) > large && !filter.may_touch(other.children[i], lowest[own_index])) continue;
          std::uint32_t touching = bits_unless([&](std::size_t lane) HWY_ATTR {
            auto fails = are_apart(own, lane, box);
            for (std::size_t which = 0; which < 9; ++which) {
              fails = hn::Or(fails, hn::Eq(hn::LoadU(tag, row(own_index, which % 3) + lane),
                                           hn::Set(tag, row(index, which / 3)[i])));
            }
            return fails;
          });
          for (touching &= index == own_index ? (1U << i) - 1 : ~0U; touching != 0; touching &= touching - 1)
            pairs.push_back({own.children[static_cast<std::size_t>(std::countr_zero(touching))], other.children[i]});
        }
      });
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita {

HWY_EXPORT(find_touching_boxes);
HWY_EXPORT(add_touching_pairs);

namespace {

/// Puts two zero bits after each of ten.
std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 16) & 0x030000ff;
  bits = (bits | bits << 8) & 0x0300f00f;
  bits = (bits | bits << 4) & 0x030c30c3;
  return (bits | bits << 2) & 0x09249249;
}

/// Each box's place in the list, in the low half of a number that sorts neighbours together.
std::vector<std::uint64_t> in_morton_order(std::span<const GridBox> boxes, bool sets_large_apart) {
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
    const GridPoint own = boxes[i].max - boxes[i].min;
    if (sets_large_apart && std::max({own.x, own.y, own.z}) > std::max({size.x, size.y, size.z}) / 8)
      order[i] |= std::uint64_t{1} << 62;
  }
  if (order.size() < 256) {
    std::ranges::sort(order);
    return order;
  }
  std::vector<std::uint64_t> sorted(order.size());
  for (int digit = 32; digit < 64; digit += 11) {
    std::array<std::uint32_t, 2049> starts{};
    for (const std::uint64_t key : order) ++starts[(key >> digit & 2047) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const std::uint64_t key : order) sorted[starts[key >> digit & 2047]++] = key;
    order.swap(sorted);
  }
  return order;
}

}  // namespace

BoxIndex::BoxIndex(std::span<const GridBox> boxes, bool sets_large_apart) {
  struct Child {
    GridBox box;
    std::uint32_t index;
  };
  std::vector<Child> level;
  level.reserve(boxes.size());
  for (const std::uint64_t key : in_morton_order(boxes, sets_large_apart)) {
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
    for (std::size_t i = lowest_.empty() ? 0 : parents; i < parents; ++i) lowest_.push_back(level[i].box);
  }
}

void BoxIndex::find(const GridBox& box, std::vector<std::uint32_t>& found) const {
  found.clear();
  if (!groups_.empty()) HWY_DYNAMIC_DISPATCH(find_touching_boxes)(groups_, lowest_.size(), box, found);
}

std::vector<BoxIndex::Pair> BoxIndex::find_pairs(std::span<const Tags> tags, const PairFilter& filter) const {
  constexpr std::size_t kGroupsAtOnce = 64;
  constexpr std::size_t kMostWaiting = 1024;
  std::vector<std::int32_t> rows(3 * kWidth * lowest_.size());
  for (std::size_t place = 0; place < tags.size(); ++place) {
    const std::size_t group = place / kWidth;
    for (std::size_t which = 0; which < 3; ++which) {
      rows[(3 * group + which) * kWidth + place % kWidth] =
          static_cast<std::int32_t>(tags[groups_[group].children[place % kWidth]][which]);
    }
  }
  std::vector<std::vector<Pair>> blocks(block_count(lowest_.size(), kGroupsAtOnce));
  parallel_blocks(lowest_.size(), kGroupsAtOnce, [&](std::size_t begin, std::size_t end) {
    std::vector<Pair>& kept = blocks[begin / kGroupsAtOnce];
    std::vector<Pair> waiting;
    for (std::size_t group = begin; group < end; ++group) {
      HWY_DYNAMIC_DISPATCH(add_touching_pairs)(groups_, lowest_, group, rows.data(), filter, waiting);
      if (waiting.size() < kMostWaiting && group + 1 < end) continue;
      filter.thin_out(waiting);
      kept.insert(kept.end(), waiting.begin(), waiting.end());
      waiting.clear();
    }
  });
  return joined(std::move(blocks));
}

}  // namespace partita
#endif
