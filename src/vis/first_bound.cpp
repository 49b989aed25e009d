// Both ways through 32 neighbouring portals are flooded at once, a bit of a word for each.
#include "vis/first_bound.h"

#include "base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vis/first_bound.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "vis/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

class GroupFlood {
 public:
  static constexpr std::size_t kPortals = 32;

  GroupFlood(const FrameGraph& graph, PassageSets& result)
      : graph_(graph),
        result_(result),
        reached_(64 * result.layout.total_words()),
        is_waiting_(graph.cell_count()),
        waiting_(std::bit_ceil(graph.cell_count() + 1)),
        passes_(graph.passage_count()),
        tested_for_(graph.passage_count() / 2, ~std::size_t{0}),
        rows_(2 * kPortals, 64 * result.layout.total_words()) {}

  void flood(std::size_t group) {
    const auto first = static_cast<Passage>(2 * kPortals * group);
    const Passage count = std::min<Passage>(2 * kPortals, graph_.passage_count() - first);
    load(first, count);
    std::ranges::fill(reached_, 0);
    std::size_t head = 0;
    std::size_t tail = 0;
    const auto enter = [&](std::uint32_t cell, std::uint64_t sources) {
      const auto is_news = static_cast<std::uint8_t>((sources & ~reached_[cell]) != 0);
      reached_[cell] |= sources;
      waiting_[tail & (waiting_.size() - 1)] = cell;
      tail += is_news & ~is_waiting_[cell] & 1U;
      is_waiting_[cell] |= is_news;
    };
    for (Passage i = 0; i < count; ++i) enter(graph_.into(first + i), std::uint64_t{1} << bit_of(i));
    while (head != tail) {
      const std::uint32_t cell = waiting_[head++ & (waiting_.size() - 1)];
      is_waiting_[cell] = 0;
      for (const FrameGraph::Exit exit : graph_.exits(cell)) {
        if (std::exchange(tested_for_[exit.passage / 2], group) != group) test(exit.passage & ~1U);
        enter(exit.into, reached_[cell] & passes_[exit.passage]);
      }
    }
    store(group, first, count);
  }

 private:
  static std::size_t bit_of(Passage offset) { return offset / 2 + offset % 2 * kPortals; }

  void load(Passage first, Passage count) {
    corner_count_ = 0;
    origin_ = graph_.frame(first).center;
    for (std::size_t lane = 0; lane < kPortals; ++lane) {
      const Frame& frame = graph_.frame(first + std::min<Passage>(2 * static_cast<Passage>(lane), count - 1));
      const auto set = [lane](LaneVectors<kPortals>& vectors, Vec3f value) {
        vectors.x[lane] = value.x;
        vectors.y[lane] = value.y;
        vectors.z[lane] = value.z;
      };
      set(normals_, frame.normal);
      offsets_[lane] = dot(frame.normal, frame.center - origin_);
      for (std::size_t i = 0; i < corners_.size(); ++i) set(corners_[i], frame.corner(i) - origin_);
      corner_count_ = std::max(corner_count_, frame.corner_count);
    }
  }

  /// Notes which sources can pass a portal, each way.
  void test(Passage forward) {
    const Frame& frame = graph_.frame(forward);
    const Vec3f center = frame.center - origin_;
    const Lanes<kPortals> across = normals_.dot(frame.right);
    const Lanes<kPortals> upward = normals_.dot(frame.up);
    Lanes<kPortals> low = across * frame.x[0] + upward * frame.y[0];
    Lanes<kPortals> high = low;
    for (std::size_t i = 1; i < std::max(frame.corner_count, 4U); ++i) {
      const Lanes<kPortals> height = across * frame.x[i] + upward * frame.y[i];
      low = lesser(low, height);
      high = greater(high, height);
    }
    const Lanes<kPortals> middle = normals_.dot(center) - offsets_;
    const std::uint64_t is_ahead = bits_over(high + middle, FrameGraph::kGraze) |
                                   std::uint64_t{bits_not_over(low + middle, -FrameGraph::kGraze)} << kPortals;

    low = high = corners_[0].dot(frame.normal);
    for (std::size_t i = 1; i < corner_count_; ++i) {
      const Lanes<kPortals> height = corners_[i].dot(frame.normal);
      low = lesser(low, height);
      high = greater(high, height);
    }
    constexpr std::uint64_t kBothWays = 1 + (std::uint64_t{1} << kPortals);
    const float offset = dot(frame.normal, center);
    passes_[forward] = is_ahead & bits_not_over(low - offset, -FrameGraph::kGraze) * kBothWays;
    passes_[forward + 1] = is_ahead & bits_over(high - offset, FrameGraph::kGraze) * kBothWays;
  }

  void store(std::size_t group, Passage first, Passage count) {
    const BlockLayout& layout = result_.layout;
    for (std::size_t word = 0; word < layout.total_words(); ++word) {
      const std::span<std::uint64_t, 64> square(&reached_[64 * word], 64);
      transpose_bits(square);
      for (std::size_t row = 0; row < square.size(); ++row) rows_[row][word] = square[row];
    }
    result_.store(group, first, count, [&](std::size_t i) { return rows_[bit_of(static_cast<Passage>(i))]; });
  }

  LaneVectors<kPortals> normals_{};
  Lanes<kPortals> offsets_{};
  std::array<LaneVectors<kPortals>, 8> corners_{};
  std::uint32_t corner_count_ = 0;
  Vec3f origin_;
  const FrameGraph& graph_;
  PassageSets& result_;
  /// For each cell and for each passage, a bit for each source.
  std::vector<std::uint64_t> reached_;
  std::vector<std::uint8_t> is_waiting_;
  std::vector<std::uint32_t> waiting_;
  std::vector<std::uint64_t> passes_;
  std::vector<std::size_t> tested_for_;
  BitRows rows_;
};

void flood_groups(const FrameGraph& graph, PassageSets& result, std::size_t begin, std::size_t end) {
  GroupFlood flood(graph, result);
  for (std::size_t group = begin; group < end; ++group) flood.flood(group);
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita {

HWY_EXPORT(flood_groups);

namespace {

PassageSets sets_to_flood(const FrameGraph& graph) {
  return {BlockLayout(graph.cell_count()), std::vector<CellSet>(graph.passage_count()),
          std::vector<Buffer<std::uint64_t>>(block_count(graph.passage_count(), 64))};
}

}  // namespace

std::size_t mean_first_bound(const FrameGraph& graph) {
  constexpr std::size_t kGroups = 8;
  PassageSets some = sets_to_flood(graph);
  const std::size_t count = std::min(kGroups, some.storage.size());
  std::size_t total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t group = (2 * i + 1) * some.storage.size() / (2 * count);
    HWY_DYNAMIC_DISPATCH(flood_groups)(graph, some, group, group + 1);
    total += count_bits(some.storage[group]);
  }
  return total / (64 * std::max<std::size_t>(count, 1));
}

PassageSets first_bound(const FrameGraph& graph, Progress& progress) {
  PassageSets result = sets_to_flood(graph);
  const std::size_t groups = result.storage.size();
  parallel_blocks(groups, 16, [&](std::size_t begin, std::size_t end) {
    HWY_DYNAMIC_DISPATCH(flood_groups)(graph, result, begin, end);
    progress.advance(static_cast<double>(end - begin) / static_cast<double>(groups));
  });
  return result;
}

}  // namespace partita
#endif
