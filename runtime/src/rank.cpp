#include <cassert>

#include "partita/runtime/walk.h"

namespace partita {

void rank_fragments(const TreeView& tree, const View& view, std::span<std::uint32_t> ranks) noexcept {
  assert(ranks.size() >= tree.fragments.size());
  if (tree.fragments.empty()) return;
  const Viewpoint eye = view.viewpoint(tree);

  // A subtree's ranks are one run. Its start waits in the entry of the subtree's first fragment until its turn comes.
  ranks[0] = 0;
  std::uint32_t unused = 0;
  for (const Node& node : tree.nodes) {
    if (node.subtree_count == 0) continue;
    const std::uint32_t own = node.fragment_count();
    const std::uint32_t front = tree.subtree_count(node.front);
    const std::uint32_t back = node.subtree_count - own - front;
    const std::uint32_t if_in_front = eye.in_front_of(tree, node.plane) ? ~0U : 0U;

    std::uint32_t* const entries = &ranks[node.first_fragment];
    const std::uint32_t start = *entries;
    const std::uint32_t own_start = start + (back & if_in_front) + (front & ~if_in_front);
    *entries = own_start;
    for (std::uint32_t i = 1; i < own; ++i) entries[i] = own_start + i;
    *(front > 0 ? entries + own : &unused) = start + ((back + own) & if_in_front);
    *(back > 0 ? entries + own + front : &unused) = start + ((front + own) & ~if_in_front);
  }

  const View back_to_front;
  for (const Leaf& leaf : is_leaf_kind(tree.info.kind) ? tree.leaves : std::span<const Leaf>{}) {
    if (leaf.fragment_count() == 0) continue;
    auto assign = [&ranks, next = ranks[leaf.first_fragment]](std::uint32_t fragment) mutable {
      ranks[fragment] = next++;
    };
    detail::visit_leaf(tree, back_to_front, eye, leaf, assign);
  }
}

}  // namespace partita
