// Finds the boxes that touch a box: a tree of sixteen children a node, over boxes in Morton order.
#pragma once

#include <array>
#include <cstdint>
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
  explicit BoxIndex(std::span<const GridBox> boxes);

  /// Replaces `found` with the places of the boxes that touch `box`. Their order depends on the boxes alone.
  void find(const GridBox& box, std::vector<std::uint32_t>& found) const;

 private:
  /// The lowest come first, and the root is last.
  std::vector<Group> groups_;
  std::size_t lowest_count_ = 0;
};

}  // namespace partita
