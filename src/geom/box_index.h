// Finds the boxes that touch a box: a tree of sixteen children a node, over boxes in order along a curve.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "geom/grid.h"

namespace partita {

class BoxIndex {
 public:
  static constexpr std::size_t kWidth = 16;

  struct alignas(64) Group {
    std::array<std::array<std::int32_t, kWidth>, 3> min, max;
    /// Other groups or, in the lowest ones, places in the list of boxes.
    std::array<std::uint32_t, kWidth> children;
  };

  BoxIndex() = default;
  /// With `is_tight` it takes more care, so that groups overlap less: the curve is Hilbert's, not Morton's, and boxes
  /// that are an eighth as long as the whole do not share groups with the others.
  explicit BoxIndex(std::span<const GridBox> boxes, bool is_tight = false);

  /// Replaces `found` with the places of the boxes that touch `box`. Their order depends on the boxes alone.
  void find(const GridBox& box, std::vector<std::uint32_t>& found) const;

  using Pair = std::array<std::uint32_t, 2>;
  /// Each is below 2^31.
  using Tags = std::array<std::uint32_t, 3>;
  /// Those of one group.
  struct alignas(64) TagRows {
    std::array<std::array<std::int32_t, kWidth>, 3> rows;
  };
  /// Both are called on many threads.
  struct PairFilter {
    /// False if what a large box stands for misses a small one.
    std::function<bool(std::uint32_t large, const GridBox& small)> may_touch;
    /// Gets the pairs a few at a time, and may drop some.
    std::function<void(std::vector<Pair>&)> thin_out;
  };

  /// Each two boxes that touch and have no tag in common, once, in an order that depends on the boxes alone.
  [[nodiscard]] std::vector<Pair> find_pairs(std::span<const Tags> tags, const PairFilter& filter) const;

 private:
  /// The lowest come first, and the root is last.
  std::vector<Group> groups_;
  /// Round each of the lowest.
  std::vector<GridBox> lowest_;
};

}  // namespace partita
