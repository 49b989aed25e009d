#include "pipelines/quake/world_tree.h"

#include <fmt/format.h>

#include "partita/error.h"

namespace partita::quake {

WorldTree::WorldTree(const std::filesystem::path& path, const Bsp& bsp) {
  const BspModel& world = bsp.models[0];
  if (is_leaf(world.roots[0])) throw Error(path, "", "the world has no brushes, so there is nothing to hide");
  if (world.leaf_count >= bsp.leaves.size()) {
    throw Error(path, "model 0", fmt::format("it counts {} leaves, which the level does not have", world.leaf_count));
  }
  nodes.reserve(bsp.nodes.size());
  struct Waiting {
    Slot stored;
    Slot parent;
    Slot SplitNode::*link;
  };
  for (std::vector<Waiting> waiting{{world.roots[0], kNoParent, nullptr}}; !waiting.empty();) {
    const Waiting next = waiting.back();
    waiting.pop_back();
    if (is_leaf(next.stored)) {
      if (leaf_of(next.stored) <= world.leaf_count) continue;
      throw Error(path, "model 0",
                  fmt::format("it counts {} leaves, but its tree has leaf {}", world.leaf_count, leaf_of(next.stored)));
    }
    const auto slot = static_cast<Slot>(nodes.size());
    if (next.link != nullptr) nodes[static_cast<std::size_t>(next.parent)].*next.link = slot;
    const BspNode& stored = bsp.nodes[static_cast<std::size_t>(next.stored)];
    nodes.push_back({plane_of(bsp, stored), stored.children[0], stored.children[1]});
    parents.push_back(next.parent);
    faces.push_back(stored.faces);
    waiting.push_back({stored.children[1], slot, &SplitNode::back});
    waiting.push_back({stored.children[0], slot, &SplitNode::front});
  }
}

std::uint32_t WorldTree::leaf_at(Vec3 point, Slot slot, double margin) const {
  while (!is_leaf(slot)) {
    const double height = node(slot).plane.distance(point);
    if (std::abs(height) < margin) return kNone;
    slot = height >= 0 ? node(slot).front : node(slot).back;
  }
  return leaf_of(slot);
}

}  // namespace partita::quake
