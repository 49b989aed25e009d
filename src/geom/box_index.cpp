#include "geom/box_index.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/buffer.h"
#include "base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geom/box_index.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "base/mask_bits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using IntTag = hn::CappedTag<std::int32_t, BoxIndex::kWidth>;

/// A bit for each child that `fails(first lane)` does not rule out.
template <class Fails>
HWY_INLINE std::uint32_t bits_unless(Fails fails) {
  std::uint32_t found = 0;
  for (std::size_t lane = 0; lane < BoxIndex::kWidth; lane += hn::Lanes(IntTag())) {
    found |= bits_of_mask(IntTag(), hn::Not(fails(lane))) << lane;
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

/// Calls `visit(group index, bits)` for each group of one level, from `first` up to `lowest_count`, that may touch the
/// box.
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

/// The pairs of one of the lowest groups with itself and later ones. Each stage lists what the next must look at, with
/// no branch on a single box, so an irregular mesh takes little longer than a regular one.
class PairFinder {
 public:
  PairFinder(std::span<const BoxIndex::Group> groups, std::span<const BoxIndex::TagRows> tags,
             const BoxIndex::PairFilter& filter)
      : groups_(groups), tags_(tags), filter_(filter) {}

  /// `parents` have all of the lowest groups that may touch `box`, which is round the group.
  void add_pairs(std::size_t own, const GridBox& box, std::span<const std::uint32_t> parents,
                 std::vector<BoxIndex::Pair>& pairs) {
    const std::span<const std::int32_t> near = groups_touching(own, box, parents);
    for (std::size_t first = 0; first < near.size(); first += kGroupsAtOnce)
      pair_up(own, boxes_touching(box, near.subspan(first, std::min(kGroupsAtOnce, near.size() - first))), pairs);
  }

 private:
  static constexpr std::size_t kWidth = BoxIndex::kWidth;
  static constexpr std::size_t kGroupsAtOnce = 16;

  /// A box's place is `kWidth` times its group, plus its lane.
  static HWY_INLINE hn::Vec<IntTag> places_from(std::size_t group, std::size_t lane) {
    return hn::Iota(IntTag(), 0) + hn::Set(IntTag(), static_cast<std::int32_t>(group * kWidth + lane));
  }

  static HWY_INLINE hn::Vec<IntTag> children_from(const BoxIndex::Group& group, std::size_t lane) {
    return hn::BitCast(IntTag(), hn::Load(hn::RebindToUnsigned<IntTag>(), &group.children[lane]));
  }

  /// Writes a whole vector, and returns how many of it are kept.
  static HWY_INLINE std::size_t keep(hn::Vec<IntTag> values, hn::Mask<IntTag> is_kept, std::int32_t* to) {
    hn::StoreU(hn::Compress(values, is_kept), IntTag(), to);
    return hn::CountTrue(IntTag(), is_kept);
  }

  std::span<const std::int32_t> groups_touching(std::size_t own, const GridBox box,
                                                std::span<const std::uint32_t> parents) {
    near_.resize(std::max(near_.size(), parents.size() * kWidth));
    const auto before = hn::Set(IntTag(), static_cast<std::int32_t>(own) - 1);
    std::size_t count = 0;
    for (const std::uint32_t parent : parents) {
      for (std::size_t lane = 0; lane < kWidth; lane += hn::Lanes(IntTag())) {
        const auto children = children_from(groups_[parent], lane);
        count += keep(children, hn::AndNot(are_apart(groups_[parent], lane, box), children > before), &near_[count]);
      }
    }
    return std::span(near_).first(count);
  }

  std::span<const std::int32_t> boxes_touching(const GridBox box, std::span<const std::int32_t> near) {
    const IntTag tag;
    const auto own_span = hn::Set(tag, dot(box.max - box.min, GridPoint{1, 1, 1}));
    std::size_t count = 0;
    for (const std::int32_t index : near) {
      const BoxIndex::Group& group = groups_[static_cast<std::size_t>(index)];
      for (std::size_t lane = 0; lane < kWidth; lane += hn::Lanes(tag)) {
        const auto size = [&](std::size_t axis) HWY_ATTR {
          return hn::Load(tag, &group.max[axis][lane]) - hn::Load(tag, &group.min[axis][lane]);
        };
        const auto touches = hn::Not(are_apart(group, lane, box));
        const std::size_t first = count;
        count += keep(places_from(static_cast<std::size_t>(index), lane), touches, &met_[count]);
        if (!hn::AllFalse(tag, hn::And(touches, hn::ShiftRight<2>(size(0) + size(1) + size(2)) > own_span)))
          count = drop_large_that_miss(box, first, count);
      }
    }
    return std::span(met_).first(count);
  }

  std::size_t drop_large_that_miss(const GridBox& box, std::size_t first, std::size_t end) {
    const auto span_of = [](const GridBox& any) { return dot(any.max - any.min, GridPoint{1, 1, 1}); };
    for (const std::int32_t place : std::span(met_).subspan(first, end - first)) {
      met_[first] = place;
      first += span_of(box_at(place)) / 4 <= span_of(box) || filter_.may_touch(item_at(place), box) ? 1 : 0;
    }
    return first;
  }

  void pair_up(std::size_t own_index, std::span<const std::int32_t> met, std::vector<BoxIndex::Pair>& pairs) const {
    const IntTag tag;
    const hn::RebindToUnsigned<IntTag> wholes;
    // Copies, which can stay in registers.
    const BoxIndex::Group own = groups_[own_index];
    const BoxIndex::TagRows own_tags = tags_[own_index];
    // All the tests come first, so that none waits to learn where the last one's pairs end.
    std::array<std::uint32_t, kGroupsAtOnce * kWidth> hits;  // NOLINT(*-pro-type-member-init)
    for (std::size_t i = 0; i < met.size(); ++i) {
      const auto place = static_cast<std::size_t>(met[i]);
      const auto is_no_pair = [&](std::size_t lane) HWY_ATTR {
        // Minima of differences are quicker to join than masks.
        const auto unlikeness = [&](std::size_t which) HWY_ATTR {
          const auto other = hn::Set(tag, tags_[place / kWidth].rows[which][place % kWidth]);
          const auto from = [&](std::size_t row) HWY_ATTR { return hn::Load(tag, &own_tags.rows[row][lane]) ^ other; };
          return hn::Min(hn::Min(from(0), from(1)), from(2));
        };
        const auto lead = hn::Set(tag, met[i]) - places_from(own_index, lane);
        const auto least = hn::Min(hn::Min(unlikeness(0), unlikeness(1)), hn::Min(unlikeness(2), lead));
        return hn::Or(least < hn::Set(tag, 1), are_apart(own, lane, box_at(met[i])));
      };
      hits[i] = static_cast<std::uint32_t>(i) << kWidth | bits_unless(is_no_pair);
    }
    std::size_t hit_count = 0;
    for (const std::uint32_t hit : std::span(hits).first(met.size())) {
      hits[hit_count] = hit;
      hit_count += hit % (1U << kWidth) != 0 ? 1 : 0;
    }
    std::array<BoxIndex::Pair, kGroupsAtOnce * kWidth * kWidth> found;  // NOLINT(*-pro-type-member-init)
    std::size_t count = 0;
    for (const std::uint32_t hit : std::span(hits).first(hit_count)) {
      for (std::size_t lane = 0; lane < kWidth; lane += hn::Lanes(tag)) {
        const std::uint32_t bits = hit >> lane & ((1U << hn::Lanes(tag)) - 1);
        const auto touches = hn::TestBit(hn::Set(wholes, bits), hn::Shl(hn::Set(wholes, 1U), hn::Iota(wholes, 0)));
        hn::StoreInterleaved2(hn::Compress(hn::Load(wholes, &own.children[lane]), touches),
                              hn::Set(wholes, item_at(met[hit >> kWidth])), wholes, found[count].data());
        count += static_cast<std::size_t>(std::popcount(bits));
      }
    }
    pairs.insert(pairs.end(), found.data(), found.data() + count);
  }

  [[nodiscard]] HWY_INLINE GridBox box_at(std::int32_t place) const {
    const BoxIndex::Group& group = groups_[static_cast<std::size_t>(place) / kWidth];
    const std::size_t i = static_cast<std::size_t>(place) % kWidth;
    return {{group.min[0][i], group.min[1][i], group.min[2][i]}, {group.max[0][i], group.max[1][i], group.max[2][i]}};
  }
  [[nodiscard]] HWY_INLINE std::uint32_t item_at(std::int32_t place) const {
    return groups_[static_cast<std::size_t>(place) / kWidth].children[static_cast<std::size_t>(place) % kWidth];
  }

  std::span<const BoxIndex::Group> groups_;
  std::span<const BoxIndex::TagRows> tags_;
  const BoxIndex::PairFilter& filter_;
  std::vector<std::int32_t> near_;
  std::array<std::int32_t, kGroupsAtOnce * kWidth> met_{};
};

/// Those of the lowest groups from `begin`, which is the first child of its parent, up to `end`.
std::vector<BoxIndex::Pair> touching_pairs(std::span<const BoxIndex::Group> groups, std::span<const GridBox> lowest,
                                           std::size_t begin, std::size_t end, std::span<const BoxIndex::TagRows> tags,
                                           const BoxIndex::PairFilter& filter) {
  constexpr std::size_t kMostWaiting = 1024;
  PairFinder finder(groups, tags, filter);
  std::vector<BoxIndex::Pair> kept;
  std::vector<BoxIndex::Pair> waiting;
  std::vector<std::uint32_t> parents;
  for (std::size_t own = begin; own < end; ++own) {
    if (own % BoxIndex::kWidth == 0) {
      GridBox all;
      for (const GridBox& box : lowest.subspan(own, std::min(BoxIndex::kWidth, end - own))) all.add(box);
      parents.clear();
      visit_lowest(groups, lowest.size() + own / BoxIndex::kWidth,
                   lowest.size() + block_count(lowest.size(), BoxIndex::kWidth), all,
                   [&](std::uint32_t index, std::uint32_t touching) HWY_ATTR {
                     if (touching != 0) parents.push_back(index);
                   });
    }
    finder.add_pairs(own, lowest[own], parents, waiting);
    if (waiting.size() < kMostWaiting && own + 1 < end) continue;
    filter.thin_out(waiting);
    kept.insert(kept.end(), waiting.begin(), waiting.end());
    waiting.clear();
  }
  return kept;
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita {

HWY_EXPORT(find_touching_boxes);
HWY_EXPORT(touching_pairs);

namespace {

/// Each number of ten bits, with two zero bits after each of them.
constexpr auto kSpreadBits = [] {
  std::array<std::uint32_t, 1024> spread{};
  for (std::uint32_t bits = 1; bits < spread.size(); ++bits) spread[bits] = spread[bits / 2] << 3 | bits % 2;
  return spread;
}();

/// Steps from a Morton code to a place along a Hilbert curve (Hamilton 2006). For each way that the curve can lie in a
/// cube, and each eighth of an eighth of that cube: the way that it lies there, over six bits of the place.
constexpr auto kHilbertSteps = [] {
  const auto turned = [](unsigned bits, unsigned by) { return (bits | bits << 3) >> by % 3 & 7; };
  std::array<std::uint16_t, std::size_t{24} * 64> steps{};
  for (unsigned index = 0; index < steps.size(); ++index) {
    unsigned entry = index / 64 % 8;
    unsigned axis = index / 512;
    unsigned place = 0;
    for (const unsigned eighth : {index / 8 % 8, index % 8}) {
      const unsigned gray = turned(eighth ^ entry, axis + 1);
      const unsigned rank = gray ^ gray >> 1 ^ gray >> 2;
      entry ^= turned(std::array{0U, 0U, 0U, 3U, 3U, 6U, 6U, 5U}[rank], 2 - axis);
      axis = (axis + std::array{0U, 1U, 1U, 2U, 2U, 1U, 1U, 0U}[rank] + 1) % 3;
      place = place << 3 | rank;
    }
    steps[index] = static_cast<std::uint16_t>((axis * 8 + entry) << 6 | place);
  }
  return steps;
}();

std::uint64_t hilbert_place(std::uint64_t morton) {
  std::uint64_t place = 0;
  std::uint64_t step = 0;
  for (int shift = 24; shift >= 0; shift -= 6) {
    step = kHilbertSteps[(step & ~std::uint64_t{63}) | (morton >> shift & 63)];
    place = place << 6 | (step & 63);
  }
  return place;
}

/// Each box's place in the list, in the low half of a number that sorts neighbours together.
std::vector<std::uint64_t> in_curve_order(std::span<const GridBox> boxes, bool is_tight) {
  GridBox centers;
  for (const GridBox& box : boxes) centers.add(box.center());
  const GridPoint size = centers.size();
  const int shift =
      std::max(0, static_cast<int>(std::bit_width(static_cast<std::uint32_t>(size[dominant_axis(size)]))) - 10);
  std::vector<std::uint64_t> order(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Vector3<std::uint64_t> at = (boxes[i].center() - centers.min).as<std::uint64_t>();
    const std::uint64_t morton =
        kSpreadBits[at.x >> shift] << 2 | kSpreadBits[at.y >> shift] << 1 | kSpreadBits[at.z >> shift];
    order[i] = (is_tight ? hilbert_place(morton) : morton) << 32 | i;
    const GridPoint own = boxes[i].max - boxes[i].min;
    if (is_tight && std::max({own.x, own.y, own.z}) > std::max({size.x, size.y, size.z}) / 8)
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

BoxIndex::BoxIndex(std::span<const GridBox> boxes, bool is_tight) {
  groups_.reserve(boxes.size() / (kWidth - 1) + 8);
  // Returns the box round each of the new groups.
  const auto add_level = [&](std::span<const GridBox> below, auto place_of, std::size_t first_index) {
    std::vector<GridBox> level(block_count(below.size(), kWidth));
    for (std::size_t parent = 0; parent < level.size(); ++parent) {
      Group& group = groups_.emplace_back();
      GridBox all;
      for (std::size_t lane = 0, i = parent * kWidth; lane < kWidth; ++lane, ++i) {
        const GridBox box = i < below.size() ? below[place_of(i)] : GridBox{};
        for (int axis = 0; axis < 3; ++axis) {
          group.min[static_cast<std::size_t>(axis)][lane] = box.min[axis];
          group.max[static_cast<std::size_t>(axis)][lane] = box.max[axis];
        }
        group.children[lane] = i < below.size() ? static_cast<std::uint32_t>(first_index + place_of(i)) : 0;
        all.add(box);
      }
      level[parent] = all;
    }
    return level;
  };
  const std::vector<std::uint64_t> order = in_curve_order(boxes, is_tight);
  lowest_ = add_level(
      boxes, [&](std::size_t i) { return static_cast<std::uint32_t>(order[i]); }, 0);
  // Even one group gets a parent.
  std::vector<GridBox> level = add_level(lowest_, std::identity(), 0);
  while (level.size() > 1) level = add_level(level, std::identity(), groups_.size() - level.size());
}

void BoxIndex::find(const GridBox& box, std::vector<std::uint32_t>& found) const {
  found.clear();
  if (!groups_.empty()) HWY_DYNAMIC_DISPATCH(find_touching_boxes)(groups_, lowest_.size(), box, found);
}

std::vector<BoxIndex::Pair> BoxIndex::find_pairs(std::span<const Tags> tags, const PairFilter& filter) const {
  constexpr std::size_t kGroupsAtOnce = 4 * kWidth;
  Buffer<TagRows> rows(lowest_.size());
  for (std::size_t place = 0; place < kWidth * rows.size(); ++place) {
    const Tags& own = tags[groups_[place / kWidth].children[place % kWidth]];
    for (std::size_t which = 0; which < 3; ++which)
      rows[place / kWidth].rows[which][place % kWidth] = static_cast<std::int32_t>(own[which]);
  }
  std::vector<std::vector<Pair>> blocks(block_count(lowest_.size(), kGroupsAtOnce));
  parallel_blocks(lowest_.size(), kGroupsAtOnce, [&](std::size_t begin, std::size_t end) {
    blocks[begin / kGroupsAtOnce] = HWY_DYNAMIC_DISPATCH(touching_pairs)(groups_, lowest_, begin, end, rows, filter);
  });
  return joined(std::move(blocks));
}

}  // namespace partita
#endif
