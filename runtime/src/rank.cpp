// Order without walking. A subtree's fragments take one run of places, so a node can hand each child the start of its
// run. The start waits in the entry of the child's first fragment until the child's turn comes, in storage order.
#include <algorithm>
#include <cassert>

#include "partita/runtime/walk.h"

namespace partita {
namespace {

constexpr std::uint32_t kFacesAway = std::uint32_t{1} << 31;

/// `places` has an entry for each fragment below `root`, from its first.
template <bool kMarkBackFaces, bool kLeavesHoldFragments>
void place_subtree(const TreeView& tree, const View& view, const Viewpoint& eye, std::size_t root,
                   std::uint32_t* places) {
  const Node* const nodes = tree.nodes.data();
  const std::size_t last = tree.nodes.size() - 1;
  const std::uint32_t first_fragment = nodes[root].first_fragment;
  const std::uint32_t root_depth = nodes[root].depth;
  const std::uint32_t if_facing_last = view.facing_last ? ~0U : 0U;
  places[0] = 0;
  for (std::size_t index = root; index <= last && (index == root || nodes[index].depth > root_depth); ++index) {
#ifdef __GNUC__
    __builtin_prefetch(&nodes[std::min(index + 64, last)]);
    __builtin_prefetch(&tree.planes[nodes[std::min(index + 24, last)].plane / 2]);
#endif
    const Node node = nodes[index];
    if (node.subtree_count == 0) continue;
    const std::uint32_t own = node.fragment_count();
    const std::uint32_t if_front_is_node = 0U - static_cast<std::uint32_t>(!is_leaf(node.front));
    const std::uint32_t front = kLeavesHoldFragments
                                    ? tree.subtree_count(node.front)
                                    : nodes[std::min(index + 1, last)].subtree_count & if_front_is_node;
    const std::uint32_t back = node.subtree_count - own - front;
    const std::uint32_t if_in_front = 0U - static_cast<std::uint32_t>(eye.in_front_of(tree, node.plane));

    std::uint32_t* const entries = places + (node.first_fragment - first_fragment);
    const std::uint32_t start = entries[0];
    const std::uint32_t own_start = start + (back & if_in_front) + (front & ~if_in_front);
    const auto own_place = [&](std::uint32_t i) {
      const bool faces_away = (i < node.same_count) != (if_in_front != 0);
      const std::uint32_t swap = node.opposite_count - (own & (0U - static_cast<std::uint32_t>(i >= node.same_count)));
      return (own_start + i + (swap & if_in_front & if_facing_last)) |
             (kMarkBackFaces ? kFacesAway * static_cast<std::uint32_t>(faces_away) : 0);
    };
    // An empty child has no entry, so it writes to the first one, which is set last. That needs no branch. In a node
    // with no fragments of its own, the first entry is the first child's that has any.
    const auto if_any = [](std::uint32_t count) { return 0U - static_cast<std::uint32_t>(count > 0); };
    const std::uint32_t front_start = start + ((back + own) & if_in_front);
    const std::uint32_t back_start = start + ((front + own) & ~if_in_front);
    entries[(own + front) & if_any(back)] = back_start;
    entries[own & if_any(front)] = front_start;
    entries[0] = (own_place(0) & if_any(own)) | ((start + (back & if_in_front & if_any(front))) & ~if_any(own));
    for (std::uint32_t i = 1; i < own; ++i) entries[i] = own_place(i);
  }
}

}  // namespace

std::uint32_t detail::order_small_subtree(const TreeView& tree, const View& view, const Viewpoint& eye,
                                          std::uint32_t node, std::span<std::uint32_t, kSmallSubtree> order) noexcept {
  const std::uint32_t first = tree.nodes[node].first_fragment;
  const std::uint32_t count = tree.nodes[node].subtree_count;
  std::array<std::uint32_t, kSmallSubtree> places;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  if (!view.cull_back_faces) {
    place_subtree<false, false>(tree, view, eye, node, places.data());
    for (std::uint32_t i = 0; i < count; ++i) order[places[i]] = first + i;
    return count;
  }

  place_subtree<true, false>(tree, view, eye, node, places.data());
  for (std::uint32_t i = 0; i < count; ++i) order[places[i] & ~kFacesAway] = i | (places[i] & kFacesAway);
  std::uint32_t kept = 0;
  for (std::uint32_t place = 0; place < count; ++place) {
    const std::uint32_t entry = order[place];
    order[kept] = first + entry;
    kept += 1 - entry / kFacesAway;
  }
  return kept;
}

void rank_fragments(const TreeView& tree, const View& view, std::span<std::uint32_t> ranks) noexcept {
  assert(ranks.size() >= tree.fragments.size());
  if (tree.fragments.empty()) return;
  const Viewpoint eye = view.viewpoint(tree);
  ranks[0] = 0;
  if (!is_leaf_kind(tree.info.kind)) return place_subtree<false, false>(tree, view, eye, 0, ranks.data());

  if (!tree.nodes.empty()) place_subtree<false, true>(tree, view, eye, 0, ranks.data());
  for (const Leaf& leaf : tree.leaves) {
    if (leaf.fragment_count() == 0) continue;
    auto assign = [&ranks, next = ranks[leaf.first_fragment]](std::uint32_t fragment) mutable {
      ranks[fragment] = next++;
    };
    detail::visit_leaf(tree, View{}, eye, leaf, assign);
  }
}

}  // namespace partita
