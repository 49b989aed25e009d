#include "cells/interior.h"

#include <tuple>

namespace partita {

std::unique_ptr<Interior> Interior::find(const SolidSet& walls, std::span<const Vec3> seeds, std::int32_t hairline,
                                         double slack, const Context& context) {
  auto interior = std::make_unique<Interior>(walls, seeds, hairline, slack, context);
  if (!interior->leaks()) return interior;
  interior.reset();
  return std::make_unique<Interior>(walls, seeds, hairline, 0, context);
}

Interior::Interior(const SolidSet& walls, std::span<const Vec3> seeds, std::int32_t hairline, double slack,
                   const Context& context)
    : hairline_(hairline),
      boundary_(slack > 0 ? boundary_of_union(walls, slack, hairline, {})
                          : boundary_of_union(grow_all(walls.all(), cube_round({}, hairline / 2), 0, false, storage_),
                                              0, 0, {})),
      tree_(boundary_.parts, walls.box_with_margin(128 * hairline), slack, context),
      graph_(tree_),
      is_wall_(tree_.leaf_count()),
      node_reach_(tree_.node_count()) {
  if (slack > 0) {
    is_wall_ = graph_.contents(hairline, slack, [&](Vec3 point, double margin, std::vector<std::uint32_t>& found) {
      walls.find(point, margin, found);
      return found.empty() ? 0U : 1U;
    });
  } else {
    // The surface is exactly closed, so the last plane above a leaf tells what it is.
    for (Slot node = 0; node < static_cast<Slot>(tree_.node_count()); ++node) {
      if (is_leaf(tree_.node(node).back)) is_wall_[leaf_of(tree_.node(node).back)] = 1;
    }
  }

  std::vector<std::uint32_t> leaves;
  std::vector<std::uint32_t> touching;
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    const std::uint32_t leaf = tree_.leaf_at(seeds[i]);
    walls.find(seeds[i], hairline / 2.0, touching);
    if (is_wall_[leaf] != 0 || !touching.empty()) continue;
    seeds_.push_back({static_cast<std::uint32_t>(i), leaf, seeds[i]});
    leaves.push_back(leaf);
  }
  reached_ = graph_.flood(leaves, is_wall_, 1);
  for (auto node = static_cast<Slot>(tree_.node_count()); node-- > 0;) {
    node_reach_[static_cast<std::size_t>(node)] = reach_of(tree_.node(node).front) | reach_of(tree_.node(node).back);
  }
}

std::uint8_t Interior::reach_of(Slot slot) const {
  if (is_leaf(slot)) return reached_[leaf_of(slot)] ? kSome : kNotAll;
  return node_reach_[static_cast<std::size_t>(slot)];
}

bool Interior::holds(Vec3 point) const {
  const std::uint32_t leaf = tree_.leaf_at(point);
  if (is_wall_[leaf] == 0) return reached_[leaf];
  // It is in the skin that the walls grew, or in a crack.
  std::vector<std::uint32_t> leaves;
  tree_.find_leaves(point, hairline_, leaves);
  return std::ranges::any_of(leaves, [&](std::uint32_t near) { return reached_[near]; });
}

bool Interior::is_in_front_of(const Polygon& polygon) const {
  const Vec3 lift = polygon.support().unit.normal * hairline_;
  if (holds(polygon.center() + lift * 0.25)) return true;

  // A face that runs through a crack has the outside before one end of it and the inside before the other.
  Arena scratch;
  std::vector<std::pair<const Polygon*, Slot>> waiting;
  const Polygon* piece = &polygon;
  for (Slot slot = tree_.root();;) {
    if (reach_of(slot) == kSome) return true;
    if (reach_of(slot) == kNotAll) {
      if (waiting.empty()) return false;
      std::tie(piece, slot) = waiting.back();
      waiting.pop_back();
      continue;
    }
    const GridPlane& plane = tree_.plane(slot);
    const Polygon::Heights heights = piece->heights_over(plane);
    const double shift = dot(lift, plane.unit.normal);
    const Node& node = tree_.node(slot);
    if (heights.side(hairline_ + std::abs(shift)) == Side::kSpanning) {
      const Halves halves = piece->cut(plane, scratch);
      waiting.emplace_back(halves.back, node.back);
      piece = halves.front;
      slot = node.front;
    } else {
      slot = heights.low + heights.high + 2 * shift >= 0 ? node.front : node.back;
    }
  }
}

std::vector<WayOut> Interior::ways_out(const SolidSet& walls, std::size_t most) const {
  return find_ways_out(graph_, reached_, seeds_, walls, hairline_, most);
}

}  // namespace partita
