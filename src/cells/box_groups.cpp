// Fragments are sorted into boxes by their middles, and never cut. A box costs its area, which goes with the share of
// rays that meet it, times the fours of fragments that it holds.
#include "cells/box_groups.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "base/buffer.h"
#include "base/parallel.h"
#include "tree/fragment_box.h"

namespace partita {
namespace {

/// A box whose corners are padded to four floats, which the compiler adds to in two instructions.
struct alignas(16) PaddedBox {
  using Corner = std::array<float, 4>;

  void add(const Corner& other_low, const Corner& other_high) {
    for (std::size_t i = 0; i < 4; ++i) low[i] = low[i] < other_low[i] ? low[i] : other_low[i];
    for (std::size_t i = 0; i < 4; ++i) high[i] = high[i] > other_high[i] ? high[i] : other_high[i];
  }
  /// At half scale, so that no difference of two overflows.
  [[nodiscard]] Corner middle() const {
    return {low[0] / 4 + high[0] / 4, low[1] / 4 + high[1] / 4, low[2] / 4 + high[2] / 4, low[3] / 4 + high[3] / 4};
  }
  [[nodiscard]] Boxf unpadded() const { return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}; }
  [[nodiscard]] double area() const {
    const Vec3 size = unpadded().size().as<double>();
    return size.x * size.y + size.y * size.z + size.z * size.x;
  }

  Corner low{Boxf::kFar, Boxf::kFar, Boxf::kFar, 0};
  Corner high{-Boxf::kFar, -Boxf::kFar, -Boxf::kFar, 0};
};

struct BoxedFragment {
  PaddedBox box;
  std::uint32_t index = 0;
};

struct Heap {
  void add(const PaddedBox& other, std::uint32_t more) {
    box.add(other.low, other.high);
    count += more;
  }
  [[nodiscard]] double cost() const { return box.area() * static_cast<double>(block_count(count, 4)); }

  PaddedBox box;
  std::uint32_t count = 0;
};

struct BoxedRun {
  BoxedRun() = default;
  explicit BoxedRun(std::span<BoxedFragment> some) : fragments(some) {
    PaddedBox round_all;
    PaddedBox round_middles;
    for (const BoxedFragment& fragment : some) {
      round_all.add(fragment.box.low, fragment.box.high);
      round_middles.add(fragment.box.middle(), fragment.box.middle());
    }
    all = round_all;
    middles = round_middles;
  }

  std::span<BoxedFragment> fragments;
  PaddedBox all;
  PaddedBox middles;
};

/// Even steps across the middles of a run, along each axis.
class Steps {
 public:
  static constexpr std::size_t kCount = 12;

  explicit Steps(const PaddedBox& middles) : start_(middles.low) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      per_unit_[axis] = (kCount - 0.01F) / std::max(middles.high[axis] - middles.low[axis], 1e-36F);
  }

  [[nodiscard]] std::array<std::int32_t, 4> of(const BoxedFragment& fragment) const {
    const PaddedBox::Corner middle = fragment.box.middle();
    std::array<std::int32_t, 4> steps{};
    for (std::size_t i = 0; i < 4; ++i) steps[i] = static_cast<std::int32_t>((middle[i] - start_[i]) * per_unit_[i]);
    return steps;
  }

 private:
  PaddedBox::Corner start_;
  PaddedBox::Corner per_unit_{};
};

struct Parting {
  std::size_t axis = 0;
  std::int32_t step = 0;
  double cost = Box::kFar;
};

Parting cheapest_along(std::size_t axis, const std::array<Heap, Steps::kCount>& heaps) {
  std::array<double, Steps::kCount> costs{Box::kFar};
  Heap before;
  Heap after;
  for (std::size_t step = 1, back = heaps.size() - 1; back > 0; ++step, --back) {
    before.add(heaps[step - 1].box, heaps[step - 1].count);
    after.add(heaps[back].box, heaps[back].count);
    costs[step] += before.count > 0 ? before.cost() : Box::kFar;
    costs[back] += after.count > 0 ? after.cost() : Box::kFar;
  }
  const auto* least = std::ranges::min_element(costs);
  return {axis, static_cast<std::int32_t>(least - costs.data()), *least};
}

/// Moves one part to the front, and returns its size.
std::size_t part_cheaply(const BoxedRun& run) {
  const Steps steps(run.middles);
  std::array<std::array<Heap, Steps::kCount>, 3> heaps{};
  for (const BoxedFragment& fragment : run.fragments) {
    const std::array<std::int32_t, 4> own = steps.of(fragment);
    for (std::size_t axis = 0; axis < 3; ++axis) heaps[axis][static_cast<std::size_t>(own[axis])].add(fragment.box, 1);
  }
  Parting best;
  for (std::size_t axis = 0; axis < 3; ++axis)
    best = std::ranges::min(best, cheapest_along(axis, heaps[axis]), {}, &Parting::cost);
  if (best.step == 0) return run.fragments.size() / 2;
  const auto is_before = [&](const BoxedFragment& fragment) { return steps.of(fragment)[best.axis] < best.step; };
  return static_cast<std::size_t>(std::partition(run.fragments.begin(), run.fragments.end(), is_before) -
                                  run.fragments.begin());
}

using BoxedRuns = std::array<BoxedRun, BoxGroup::kWidth>;

/// Those of one group. The largest is divided first.
BoxedRuns runs_within(const BoxedRun& whole, std::uint32_t depth) {
  // From here, only halving is sure to end in time.
  const bool is_deep = depth + std::bit_width(whole.fragments.size()) >= BoxGroup::kDeepest;
  BoxedRuns runs = {whole};
  for (std::size_t count = 1; count < runs.size();) {
    const std::size_t room = runs.size() - count + 1;
    // A run that would fit in one group is left so, unless each of its fragments can have a box here.
    const auto urgency = [&](const BoxedRun& run) {
      const std::size_t size = run.fragments.size();
      return size > runs.size() || (size > 1 && size <= room) ? run.all.area() : -1;
    };
    BoxedRun& largest = *std::ranges::max_element(runs.begin(), runs.begin() + count, {}, urgency);
    if (urgency(largest) < 0) break;
    const std::span<BoxedFragment> fragments = largest.fragments;
    if (fragments.size() <= room) {
      largest = BoxedRun(fragments.first(1));
      for (std::size_t i = 1; i < fragments.size(); ++i) runs[count++] = BoxedRun(fragments.subspan(i, 1));
    } else {
      const std::size_t first_size = is_deep ? fragments.size() / 2 : part_cheaply(largest);
      largest = BoxedRun(fragments.first(first_size));
      runs[count++] = BoxedRun(fragments.subspan(first_size));
    }
  }
  return runs;
}

void append_groups(std::span<const BoxGroup> more, std::vector<BoxGroup>& groups) {
  const auto first = static_cast<std::uint32_t>(groups.size());
  for (BoxGroup group : more) {
    for (std::int32_t& link : group.links) link += link < 0 ? 0 : static_cast<std::int32_t>(first);
    group.end += first;
    groups.push_back(group);
  }
}

/// `made` is empty, or has the groups below each run.
// NOLINTNEXTLINE(misc-no-recursion): at most BoxGroup::kDeepest.
void add_box_group(const BoxedRuns& runs, std::uint32_t depth, std::span<const std::vector<BoxGroup>> made,
                   std::vector<BoxGroup>& groups) {
  const std::size_t own = groups.size();
  groups.emplace_back().depth = depth;
  for (std::size_t lane = 0; lane < runs.size(); ++lane) {
    const BoxedRun& run = runs[lane];
    if (run.fragments.size() <= 1) {
      groups[own].set(lane, run.all.unpadded(),
                      ~static_cast<std::int32_t>(run.fragments.empty() ? 0 : run.fragments[0].index));
      continue;
    }
    groups[own].set(lane, run.all.unpadded(), static_cast<std::int32_t>(groups.size()));
    if (made.empty()) {
      add_box_group(runs_within(run, depth + 1), depth + 1, {}, groups);
    } else {
      append_groups(made[lane], groups);
    }
  }
  groups[own].end = static_cast<std::uint32_t>(groups.size());
}

}  // namespace

std::vector<BoxGroup> box_groups_of(const TreeView& tree) {
  Buffer<BoxedFragment> fragments(tree.fragments.size());
  parallel_each(fragments.size(), 16384, [&](std::size_t i) {
    const Boxf box = box_of(tree, tree.fragments[i]);
    fragments[i] = {{{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}},
                    static_cast<std::uint32_t>(i)};
  });
  const BoxedRuns runs = runs_within(BoxedRun(fragments), 0);
  std::array<std::vector<BoxGroup>, BoxGroup::kWidth> below;
  parallel_each(runs.size(), fragments.size() < 4096 ? runs.size() : 1, [&](std::size_t lane) {
    below[lane].reserve(runs[lane].fragments.size() / 4);
    if (runs[lane].fragments.size() > 1) add_box_group(runs_within(runs[lane], 1), 1, {}, below[lane]);
  });
  std::vector<BoxGroup> groups;
  groups.reserve(fragments.size() / 4);
  add_box_group(runs, 0, below, groups);
  return groups;
}

}  // namespace partita
