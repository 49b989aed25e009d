#include "cells/fork_tree.h"

#include <algorithm>

#include "base/numbering.h"

namespace partita {

Link ForkTree::add(const Plane& plane, Link front, Link back, double traffic) {
  if (front == back) return front;
  nodes_.push_back({plane, {front, back}, traffic});
  return static_cast<Link>(nodes_.size() - 1);
}

Link ForkTree::pack(Link root) {
  const Link packed = pack_below(root);
  nodes_.clear();
  return packed;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the recursion that made the tree.
Link ForkTree::pack_below(Link root) {
  if (root < 0) return root;
  Fork fork;
  fork.links[0] = root;
  const auto traffic_of = [&](Link link) { return link < 0 ? -1 : nodes_[static_cast<std::size_t>(link)].traffic; };
  // Each plane divides the busiest way out in two.
  for (std::size_t lane = 0; lane < 4; ++lane) {
    const auto busiest = std::ranges::max_element(fork.links, {}, traffic_of);
    if (*busiest < 0) break;
    const Node& node = nodes_[static_cast<std::size_t>(*busiest)];
    const auto way = static_cast<std::uint64_t>(busiest - fork.links.begin());
    fork.planes.set(lane, node.plane);
    *busiest = node.links[0];
    fork.links[lane + 1] = node.links[1];
    for (std::size_t signs = 0; signs < 16; ++signs) {
      if ((signs >> lane & 1) != 0 && (fork.choices >> 4 * signs & 15) == way)
        fork.choices ^= (way ^ (lane + 1)) << 4 * signs;
    }
  }
  for (Link& link : fork.links) link = pack_below(link);
  forks.push_back(fork);
  return static_cast<Link>(forks.size() - 1);
}

std::vector<Fork> shared_forks(std::vector<ForkTree> trees) {
  Numbering<Fork> all;
  std::vector<Link> numbers;
  const auto renumber = [&](std::span<Link> links) {
    for (Link& link : links) link = link < 0 ? link : numbers[static_cast<std::size_t>(link)];
  };
  for (ForkTree& tree : trees) {
    numbers.clear();
    for (Fork fork : tree.forks) {
      renumber(fork.links);
      numbers.push_back(static_cast<Link>(all.number(fork)));
    }
    std::ranges::for_each(tree.entries, renumber);
    tree = {};
  }
  return std::move(all).values();
}

}  // namespace partita
