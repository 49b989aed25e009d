#include "tree/solidity.h"

#include <numeric>
#include <vector>

#include "base/parallel.h"
#include "base/progress.h"

namespace partita {
namespace {

struct LeafLink {
  std::uint32_t front_leaf;
  std::uint32_t back_leaf;
  std::int32_t winding_change;  ///< From front to back.
  Vec3f place;
};

class Linker {
 public:
  Linker(const ExactTree<Polygon>& tree, int dimensions) : tree_(tree), dimensions_(dimensions) {}

  LeafLink link_across(std::size_t index) {
    scratch_.clear();
    const Node& node = tree_.nodes[index];
    const NodePlane<Polygon>& own = tree_.planes[index];
    patch_ = own.witness != nullptr ? own.witness : cross_section(index);
    LeafLink link{sink(node.front), sink(node.back), 0, {}};

    faces_.clear();
    if (own.witness != nullptr) {
      const auto kept = std::span(tree_.parts).subspan(node.first_fragment, node.fragment_count());
      faces_.assign(kept.begin(), kept.end());
      add_faces_on_plane(tree_.leaves[link.front_leaf], *own.plane);
      add_faces_on_plane(tree_.leaves[link.back_leaf], *own.plane);
    }
    for (const Polygon* face : faces_) {
      // The patch is a piece of some face, so a lone face must be that one.
      if (faces_.size() == 1 || covers_patch(*face))
        link.winding_change += face->support().faces_as(*own.plane) ? 1 : -1;
    }
    link.place = patch_->center().as<float>();
    return link;
  }

 private:
  /// Shrinks the patch to its part on `side` of the plane, unless it has none there. Returns the side that it is on.
  Side prefer(Side side, const GridPlane& plane) {
    const Side found = patch_->side_of(plane);
    if (found != Side::kSpanning) return found;
    patch_ = patch_->half(side, plane, scratch_);
    return side;
  }

  const Polygon* cross_section(std::size_t index) {
    patch_ = Polygon::covering(scratch_, *tree_.planes[index].plane, dimensions_);
    for (auto child = static_cast<Slot>(index); child != 0;) {
      const auto parent = static_cast<std::size_t>(tree_.nodes[static_cast<std::size_t>(child)].parent);
      prefer(tree_.nodes[parent].front == child ? Side::kFront : Side::kBack, *tree_.planes[parent].plane);
      child = static_cast<Slot>(parent);
    }
    return patch_;
  }

  /// Shrinks the patch until it touches just one leaf below `slot`.
  std::uint32_t sink(Slot slot) {
    while (!is_leaf(slot)) {
      const Node& node = tree_.nodes[static_cast<std::size_t>(slot)];
      const Side nearer_leaf = is_leaf(node.back) ? Side::kBack : Side::kFront;
      slot = prefer(nearer_leaf, *tree_.planes[static_cast<std::size_t>(slot)].plane) == Side::kBack ? node.back
                                                                                                     : node.front;
    }
    return leaf_of(slot);
  }

  void add_faces_on_plane(const Leaf& leaf, const GridPlane& plane) {
    for (const Polygon* face : std::span(tree_.parts).subspan(leaf.first_fragment, leaf.fragment_count())) {
      if (face->support().coincides_with(plane)) faces_.push_back(face);
    }
  }

  /// Shrinks the patch until it is wholly inside `face` or wholly outside.
  bool covers_patch(const Polygon& face) {
    for (std::size_t edge = 0; edge < face.size(); ++edge) {
      const GridPlane& bound = *scratch_.keep(GridPlane(face.edge_plane(edge)));
      const Side inside = face.side_of(bound);
      if (prefer(inside, bound) != inside) return false;
    }
    return true;
  }

  const ExactTree<Polygon>& tree_;
  int dimensions_;
  Arena scratch_;
  const Polygon* patch_ = nullptr;
  std::vector<const Polygon*> faces_;
};

/// Union-find in which each leaf knows its winding number less its representative's.
class Windings {
 public:
  explicit Windings(std::size_t leaves) : parents_(leaves), above_parent_(leaves) {
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  void join(const LeafLink& link) {
    const auto [front_root, front] = find(link.front_leaf);
    const auto [back_root, back] = find(link.back_leaf);
    parents_[back_root] = front_root;
    above_parent_[back_root] = front + link.winding_change - back;
  }

  std::int32_t relative_winding(std::uint32_t leaf) { return find(leaf).second; }

 private:
  std::pair<std::uint32_t, std::int32_t> find(std::uint32_t leaf) {
    std::int32_t winding = 0;
    for (; parents_[leaf] != leaf; leaf = parents_[leaf]) {
      above_parent_[leaf] += above_parent_[parents_[leaf]];
      parents_[leaf] = parents_[parents_[leaf]];
      winding += above_parent_[leaf];
    }
    return {leaf, winding};
  }

  std::vector<std::uint32_t> parents_;
  std::vector<std::int32_t> above_parent_;
};

std::uint32_t outside_leaf(const ExactTree<Polygon>& tree) {
  Slot slot = tree.root();
  while (!is_leaf(slot)) {
    const auto index = static_cast<std::size_t>(slot);
    const Side side = tree.planes[index].plane->exact.side_of({kGridLimit, kGridLimit, 0});
    slot = side == Side::kBack ? tree.nodes[index].back : tree.nodes[index].front;
  }
  return leaf_of(slot);
}

}  // namespace

std::optional<Vec3> label_solid_leaves(ExactTree<Polygon>& tree, int dimensions, bool is_room, const Context& context) {
  Progress progress(context, "finding solid leaves");
  Buffer<LeafLink> links(tree.nodes.size());
  parallel_blocks(links.size(), 4096, [&](std::size_t begin, std::size_t end) {
    Linker linker(tree, dimensions);
    for (std::size_t node = begin; node < end; ++node) links[node] = linker.link_across(node);
    progress.advance(static_cast<double>(end - begin) / static_cast<double>(links.size()));
  });
  Windings windings(tree.leaves.size());
  for (std::size_t node = links.size(); node-- > 0;) windings.join(links[node]);

  const std::int32_t winding_of_empty = windings.relative_winding(outside_leaf(tree)) - (is_room ? 1 : 0);
  const auto shells_around = [&](std::uint32_t leaf) { return windings.relative_winding(leaf) - winding_of_empty; };
  for (std::uint32_t leaf = 0; leaf < tree.leaves.size(); ++leaf)
    tree.leaves[leaf].contents = shells_around(leaf) > 0 ? kSolidContents : 0;

  const auto is_plain = [&](std::uint32_t leaf) { return shells_around(leaf) == 0 || shells_around(leaf) == 1; };
  for (const LeafLink& link : links) {
    if (is_plain(link.front_leaf) != is_plain(link.back_leaf)) return link.place.as<double>();
  }
  return std::nullopt;
}

}  // namespace partita
