#include "tree/bounds.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "tree/fragment_box.h"

namespace partita {
namespace {

constexpr std::size_t kRecordsPerTask = 16384;

/// Nodes or leaves: the box of each one's own fragments.
template <class Record>
Buffer<Boxf> own_boxes(const TreeView& tree, std::span<const Record> records) {
  Buffer<Boxf> boxes(records.size());
  parallel_each(records.size(), kRecordsPerTask, [&](std::size_t i) {
    Boxf box;
    for (const Fragment& fragment : tree.fragments.subspan(records[i].first_fragment, records[i].fragment_count()))
      box.add(box_of(tree, fragment));
    boxes[i] = box;
  });
  return boxes;
}

Buffer<Spheref> spheres_around(const Buffer<Boxf>& boxes) {
  Buffer<Spheref> spheres(boxes.size());
  std::ranges::transform(boxes, spheres.begin(), [](const Boxf& box) {
    if (box.empty()) return Spheref{};
    const Vec3 center = box.center().as<double>();
    Vec3 reach;
    for (int axis = 0; axis < 3; ++axis)
      reach[axis] = std::max(box.max[axis] - center[axis], center[axis] - box.min[axis]);
    return Spheref{box.center(), std::nextafter(static_cast<float>(length(reach)), Boxf::kFar)};
  });
  return spheres;
}

}  // namespace

void add_bounds(const TreeView& tree, BoundsKind kind, FlatArrays& flat) {
  Buffer<Boxf> node_boxes = own_boxes(tree, tree.nodes);
  Buffer<Boxf> leaf_boxes = is_leaf_kind(tree.info.kind) ? own_boxes(tree, tree.leaves) : Buffer<Boxf>();
  const Boxf nothing;
  const auto box_at = [&](Slot slot) -> const Boxf& {
    if (!is_leaf(slot)) return node_boxes[static_cast<std::size_t>(slot)];
    return leaf_boxes.empty() ? nothing : leaf_boxes[leaf_of(slot)];
  };
  for (std::size_t i = tree.nodes.size(); i-- > 0;) {
    node_boxes[i].add(box_at(tree.nodes[i].front));
    node_boxes[i].add(box_at(tree.nodes[i].back));
  }
  flat.info.box = box_at(tree.root());

  if (kind == BoundsKind::kBox) {
    flat.node_boxes = std::move(node_boxes);
    flat.leaf_boxes = std::move(leaf_boxes);
  } else if (kind == BoundsKind::kSphere) {
    flat.node_spheres = spheres_around(node_boxes);
    flat.leaf_spheres = spheres_around(leaf_boxes);
  }
}

}  // namespace partita
