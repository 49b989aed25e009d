// Small binary trees that end in links, and their packing into the forks of a query index.
#pragma once

#include <span>
#include <vector>

#include "partita/runtime/index_records.h"

namespace partita {

/// Keeps its memory between trees. Until a tree is packed, a link that is not negative is one of its nodes.
class ForkTree {
 public:
  /// `traffic` is how likely a query is to come here.
  Link add(const Plane& plane, Link front, Link back, double traffic);

  /// Returns the link that stands for `root` among the forks, and starts a new tree.
  Link pack(Link root);

  std::vector<Fork> forks;
  /// The places that hold what `pack` returned.
  std::vector<std::span<Link>> entries;

 private:
  struct Node {
    Plane plane;
    std::array<Link, 2> links;
    double traffic;
    bool is_walled;
  };

  /// Whether no cell lies that way.
  [[nodiscard]] bool is_walled(Link link) const;
  Link pack_below(Link root, bool is_among_walls);

  std::vector<Node> nodes_;
};

/// All their forks as one list, in which equal subtrees are stored once. It renumbers their entries.
std::vector<Fork> shared_forks(std::vector<ForkTree> trees);

}  // namespace partita
