// The leaves of a tree, joined by their portals: what fills each, and which can be reached from which.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/item_lists.h"
#include "cells/cell_tree.h"

namespace partita {

class CellGraph {
 public:
  explicit CellGraph(const CellTree& tree);

  struct Link {
    std::uint32_t front;
    std::uint32_t back;
    const GridPlane* plane;
    GridPoint center;
    float area;
    GridBox box;

    [[nodiscard]] std::uint32_t beyond(std::uint32_t cell) const { return cell == front ? back : front; }
  };

  /// One more cell after the leaves: all that is beyond the tree's space.
  [[nodiscard]] std::uint32_t outside() const { return static_cast<std::uint32_t>(links_of_.size() - 1); }
  [[nodiscard]] std::span<const Link> links() const { return links_; }
  /// Places in `links`. A leaf that has none has no volume to speak of.
  [[nodiscard]] std::span<const std::uint32_t> links_of(std::uint32_t cell) const { return links_of_[cell]; }

  /// A point inside a leaf that has links.
  [[nodiscard]] Vec3 center_of(std::uint32_t leaf) const;
  [[nodiscard]] GridBox box_of(std::uint32_t leaf) const;

  /// Flags of what is at `point`, or within `margin` of it. The list is scratch memory.
  using ContentsAt = std::function<std::uint32_t(Vec3 point, double margin, std::vector<std::uint32_t>& scratch)>;
  static constexpr std::uint32_t kNoVolume = kNone;

  /// What fills each leaf, or kNoVolume. A leaf thinner than `thin` may run through a surface that was too narrow to
  /// keep, so it gets only the flags that all of it has: a crack does no harm, but a sheet would be an unseen wall.
  [[nodiscard]] std::vector<std::uint32_t> contents(double thin, double slack, const ContentsAt& contents_at) const;

  /// Which cells can be reached from `seeds`, through leaves whose `contents` have no flag of `blocking`. The last is
  /// the outside, which is entered but not left.
  [[nodiscard]] std::vector<bool> flood(std::span<const std::uint32_t> seeds, std::span<const std::uint32_t> contents,
                                        std::uint32_t blocking) const;

 private:
  std::vector<Link> links_;
  ItemLists links_of_;
};

/// Gives `fill` to each leaf that a flood through the same `blocking` flags did not reach, unless it reached none.
void fill_unreached(std::span<std::uint32_t> contents, const std::vector<bool>& reached, std::uint32_t blocking,
                    std::uint32_t fill);

}  // namespace partita
