#include "partita/runtime/locate.h"

#include "link_at.h"

namespace partita {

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
