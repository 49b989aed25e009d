// An index of facets that stays quick when they are long, thin and slanted, and their boxes all overlap.
//
// A *shaft* is all that lies between two boxes, one round each end of a bundle of facets. They form a binary tree, in
// a space of place on the page and nearness.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "draw/vector/facets.h"

namespace partita::draw {

class ShaftIndex {
 public:
  /// A convex part of the page, between two planes.
  struct Probe {
    PageBox box;
    /// Each is positive within.
    std::span<const Ramp> sides;
    Ramp farthest;
    /// With none, it reaches to the eye.
    const Ramp* nearest = nullptr;
  };

  /// An outline may be just a segment.
  explicit ShaftIndex(const Facets& facets);

  /// Replaces `found` by the facets that reach into the probe, and a few more.
  void find(const Probe& probe, std::vector<std::uint32_t>& found) const;
  /// The same for all that is within a hair of a place, and before a plane.
  void find_at(Vec2 place, const Ramp& farthest, std::vector<std::uint32_t>& found) const;

 private:
  struct Node {
    PageBox box;
    std::array<Vec3, 2> middles;
    std::array<Vec3, 2> reaches;
    /// A leaf's facets are a run of `order_`. A fork has a count of 0, and its children are `first` and the next.
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  static bool meets(const Node& node, const Probe& probe);

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> order_;
};

}  // namespace partita::draw
