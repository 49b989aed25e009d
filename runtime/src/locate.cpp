#include "partita/runtime/locate.h"

#include "link_at.h"

namespace partita {
namespace {

std::uint32_t locate_leaf_below(const TreeView& tree, Slot slot, Vec3 point) {
  const Viewpoint place = Viewpoint::at(tree, point);
  while (!is_leaf(slot)) {
    const Node& node = tree.nodes[static_cast<std::size_t>(slot)];
    // The children come from memory while the plane does. That in front is next in the list.
    detail::fetch_soon(&node + 1, 2);
    detail::fetch_soon(tree.nodes.data() + std::max(node.back, 0));
    slot = place.in_front_of(tree, node.plane) ? node.front : node.back;
  }
  return leaf_of(slot);
}

}  // namespace

std::uint32_t locate_leaf(const TreeView& tree, Vec3 point) noexcept {
  return locate_leaf_below(tree, tree.root(), point);
}

bool is_solid(const TreeView& tree, Vec3 point) noexcept {
  if (!is_solid_kind(tree.info.kind)) return false;
  const QueryIndexView& index = tree.index;
  Slot start = tree.root();
  if (const Vec3 local = tree.to_local(point); !index.info.empty() && detail::is_in_bounds(index.info[0], local)) {
    if (!index.has_clearings()) {
      start = index.starts[detail::voxel_at(index.info[0], local.as<float>())];
    } else if (const Link link = detail::link_at(index, local.as<float>()); link != kUnsureLink) {
      return link == kSolidLink;
    }
  }
  return tree.leaves[is_leaf(start) ? leaf_of(start) : locate_leaf_below(tree, start, point)].solid();
}

}  // namespace partita
