// Blocks of voxels are halved until the leaves that they touch are all solid or all empty. Leaves decide, not faces,
// since a solid may have none.
#include "cells/voxel_starts.h"

#include <optional>

#include "base/parallel.h"
#include "cells/voxels.h"

namespace partita {
namespace {

class StartFinder {
 public:
  StartFinder(const TreeView& tree, const IndexInfo& info, std::span<Slot> starts)
      : tree_(tree), info_(info), starts_(starts) {}

  // NOLINTNEXTLINE(misc-no-recursion): each level halves the block.
  void fill(VoxelPlace first, VoxelPlace end, Slot slot) {
    const Box box = box_of_voxels(info_, first, end);
    slot = lowest_holding(box, slot);
    const std::optional<Slot> leaf = leaf_like_all(box, slot);
    const int axis = dominant_axis((end - first).as<std::int32_t>());
    if (leaf || end[axis] - first[axis] == 1) return set(first, end, leaf.value_or(slot));
    VoxelPlace middle_end = end;
    VoxelPlace middle = first;
    middle[axis] = middle_end[axis] = (first[axis] + end[axis]) / 2;
    fill(first, middle_end, slot);
    fill(middle, end, slot);
  }

 private:
  struct Part {
    Box box;
    Slot slot;
  };

  [[nodiscard]] Slot lowest_holding(const Box& box, Slot slot) const {
    const Vec3 center = box.center();
    const Vec3 half = box.size() * 0.5;
    while (!is_leaf(slot)) {
      const Node& node = tree_.nodes[static_cast<std::size_t>(slot)];
      const Plane& plane = tree_.planes[node.plane / 2];
      const double height = plane.distance(center);
      if (std::abs(height) <= dot(absolute(plane.normal), half)) break;
      slot = (height > 0) == (node.plane % 2 == 0) ? node.front : node.back;
    }
    return slot;
  }

  /// A leaf of the same kind as those that a box touches, if a short search shows them all solid or all empty.
  std::optional<Slot> leaf_like_all(const Box& box, Slot slot) {
    constexpr int kMostCuts = 32;
    std::optional<Slot> found;
    waiting_.assign(1, {box, slot});
    for (int cuts = 0; cuts < kMostCuts; ++cuts) {
      Part part = waiting_.back();
      waiting_.pop_back();
      for (; !is_leaf(part.slot = lowest_holding(part.box, part.slot)); ++cuts) {
        const Node& node = tree_.nodes[static_cast<std::size_t>(part.slot)];
        const Plane plane = tree_.plane(node.plane);
        const double margin = info_.margin / 4;
        waiting_.push_back({part_in_front(part.box, {-plane.normal, margin - plane.offset}), node.back});
        part = {part_in_front(part.box, {plane.normal, margin + plane.offset}), node.front};
      }
      std::optional<Slot>& alike = first_leaves_[tree_.leaves[leaf_of(part.slot)].solid() ? 1 : 0];
      alike = alike.value_or(part.slot);
      if (found && found != alike) break;
      found = alike;
      if (waiting_.empty()) return found;
    }
    return {};
  }

  void set(VoxelPlace first, VoxelPlace end, Slot slot) {
    for (std::uint32_t z = first.z; z < end.z; ++z) {
      for (std::uint32_t y = first.y; y < end.y; ++y)
        std::fill_n(&starts_[voxel_in_place(info_.voxel_counts, {first.x, y, z})], end.x - first.x, slot);
    }
  }

  const TreeView& tree_;
  const IndexInfo& info_;
  std::span<Slot> starts_;
  std::vector<Part> waiting_;
  /// The empty and the solid one that stand for all, and so stay in a query's cache.
  std::array<std::optional<Slot>, 2> first_leaves_;
};

}  // namespace

void find_voxel_starts(const TreeView& tree, const IndexInfo& info, std::span<Slot> starts) {
  constexpr std::uint32_t kAcross = 16;
  const VoxelPlace counts = info.voxel_counts;
  const VoxelPlace blocks{(counts.x + kAcross - 1) / kAcross, (counts.y + kAcross - 1) / kAcross,
                          (counts.z + kAcross - 1) / kAcross};
  parallel_each(std::size_t{blocks.x} * blocks.y * blocks.z, 1, [&](std::size_t block) {
    const VoxelPlace first = place_of_voxel(blocks, block) * kAcross;
    const VoxelPlace end{std::min(first.x + kAcross, counts.x), std::min(first.y + kAcross, counts.y),
                         std::min(first.z + kAcross, counts.z)};
    StartFinder(tree, info, starts).fill(first, end, tree.root());
  });
}

}  // namespace partita
