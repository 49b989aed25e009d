#include "cells/fork_tree.h"

#include <algorithm>

#include "base/numbering.h"

namespace partita {

Link ForkTree::add(const Plane& plane, Link front, Link back, double traffic) {
  nodes_.push_back({plane, {front, back}, traffic, is_walled(front) && is_walled(back)});
  return static_cast<Link>(nodes_.size() - 1);
}

bool ForkTree::is_walled(Link link) const {
  if (link >= 0) return nodes_[static_cast<std::size_t>(link)].is_walled;
  return link == kUnsureLink || kind_of_link(link) == LinkKind::kWall;
}

Link ForkTree::pack(Link root) {
  const Link packed = pack_below(root, false);
  nodes_.clear();
  return packed;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the recursion that made the tree.
Link ForkTree::pack_below(Link root, bool is_among_walls) {
  if (root < 0) return root;
  Fork fork;
  fork.links[0] = root;
  const auto traffic_of = [&](Link link) {
    return std::pair(link >= 0 && !is_walled(link), link < 0 ? -1 : nodes_[static_cast<std::size_t>(link)].traffic);
  };
  // Each plane divides the busiest way out in two. Which wall it is can wait.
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
  for (Link& link : fork.links) link = pack_below(link, is_walled(root));
  forks.push_back(fork);
  const auto index = static_cast<std::uint32_t>(forks.size() - 1);
  return is_walled(root) && !is_among_walls ? make_link(LinkKind::kWalls, index) : static_cast<Link>(index);
}

std::vector<Fork> shared_forks(std::vector<ForkTree> trees) {
  Numbering<Fork> all;
  std::vector<std::uint32_t> numbers;
  const auto renumber = [&](std::span<Link> links) {
    for (Link& link : links) {
      if (link >= 0) {
        link = static_cast<Link>(numbers[static_cast<std::size_t>(link)]);
      } else if (kind_of_link(link) == LinkKind::kWalls) {
        link = make_link(LinkKind::kWalls, numbers[index_of_link(link)]);
      }
    }
  };
  for (ForkTree& tree : trees) {
    numbers.clear();
    for (Fork fork : tree.forks) {
      renumber(fork.links);
      numbers.push_back(all.number(fork));
    }
    std::ranges::for_each(tree.entries, renumber);
    tree = {};
  }
  return std::move(all).values();
}

}  // namespace partita
