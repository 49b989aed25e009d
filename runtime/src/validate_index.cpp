// An index that passes may still be wrong, but no query can leave its arrays or go round for ever.
#include <utility>

#include "validate.h"

namespace partita::detail {
namespace {

constexpr const char* kBadLink = "a link is out of range";

bool leads_somewhere(const TreeView& tree, Link link, std::size_t fork_count) {
  if (link >= 0) return static_cast<std::size_t>(link) < fork_count;
  if (kind_of_link(link) == LinkKind::kWalls) return index_of_link(link) < fork_count;
  if (kind_of_link(link) == LinkKind::kCell) return index_of_link(link) < tree.index.sides.size();
  return kind_of_link(link) != LinkKind::kWall || index_of_link(link) < tree.fragments.size();
}

PbspFault check_screens(const QueryIndexView& index, std::uint64_t voxels) {
  if (!index.screens.empty() && voxels != index.voxel_screens.size()) return {kWrongCount, "voxscrn"};
  return first_fault("voxscrn", index.voxel_screens, [&](std::uint16_t screens, std::size_t /*own*/) {
    return screens < index.screens.size() ? nullptr : kBadLink;
  });
}

PbspFault check_starts(const TreeView& tree, std::uint64_t voxels) {
  if (voxels != tree.index.starts.size()) return {kWrongCount, "starts"};
  return first_fault("starts", tree.index.starts, [&](Slot slot, std::size_t /*own*/) {
    const bool is_there = is_leaf(slot) ? leaf_of(slot) < tree.leaves.size() : std::cmp_less(slot, tree.nodes.size());
    return is_there ? nullptr : kBadLink;
  });
}

PbspFault check_voxels(const TreeView& tree) {
  const QueryIndexView& index = tree.index;
  if (index.info.size() != 1 || tree.info.dimensions != 3) return {kWrongCount, "idxinfo"};
  const IndexInfo& info = index.info[0];
  if (!(info.margin > 0) || !std::isfinite(info.margin)) return {"the margin is not a positive number", "idxinfo"};
  constexpr std::uint32_t kMostVoxelsAcross = 1U << 16;
  std::uint64_t voxels = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const float across = info.bounds.size()[axis] * info.voxels_per_unit[axis];
    const std::uint32_t count = info.voxel_counts[axis];
    const bool fits = info.voxels_per_unit[axis] > 0 && across > 0 && across <= static_cast<float>(count) + 1;
    if (!fits || count == 0 || count > kMostVoxelsAcross) return {"the voxels do not fill the bounds", "idxinfo"};
    voxels *= count;
  }
  if (const PbspFault fault = check_screens(index, voxels)) return fault;
  if (!index.has_clearings()) return check_starts(tree, voxels);
  return 2 * voxels == index.voxels.size() ? PbspFault{} : PbspFault{kWrongCount, "voxels"};
}

/// They must make a tree, or a walk might meet one group countless times.
PbspFault check_box_groups(const TreeView& tree) {
  const std::span<const BoxGroup> groups = tree.index.boxes;
  if (!groups.empty() && tree.info.dimensions != 3) return {kWrongCount, "groups"};
  return first_fault("groups", groups, [&](const BoxGroup& group, std::size_t own) -> const char* {
    std::size_t next = own + 1;
    for (const std::int32_t link : group.links) {
      if (link < 0 && static_cast<std::uint32_t>(~link) < tree.fragments.size()) continue;
      if (static_cast<std::size_t>(link) != next || next >= groups.size()) return kBadLink;
      if (groups[next].depth != group.depth + 1 || groups[next].end <= next) return kBadLink;
      next = groups[next].end;
    }
    return group.depth > BoxGroup::kDeepest ? "it is too deep" : group.end == next ? nullptr : kBadLink;
  });
}

}  // namespace

PbspFault check_index(const TreeView& tree) {
  const QueryIndexView& index = tree.index;
  if (const PbspFault fault = check_box_groups(tree)) return fault;
  if (!index.has_clearings()) return index.info.empty() ? PbspFault{} : check_voxels(tree);
  const auto is_sound = [&](Link link) { return leads_somewhere(tree, link, index.forks.size()); };
  const auto judge_voxel = [&](Link link, std::size_t own) {
    // The second half is read as answers, so it may name no fork.
    const std::size_t fork_count = own < index.voxels.size() / 2 ? index.forks.size() : 0;
    return leads_somewhere(tree, link, fork_count) ? nullptr : kBadLink;
  };
  const auto judge_fork = [&](const Fork& fork, std::size_t own) {
    for (int shift = 0; shift < 64; shift += 4) {
      if ((fork.choices >> shift & 15) >= fork.links.size()) return kBadLink;
    }
    const auto is_earlier = [&](Link link) { return leads_somewhere(tree, link, own); };
    return std::ranges::all_of(fork.links, is_earlier) ? nullptr : kBadLink;
  };
  const auto judge_block = [&](const SideBlock& block, std::size_t own) {
    if (block.more >= SideBlock::kMostInCell || own + block.more >= index.sides.size()) return "its cell is too large";
    return std::ranges::all_of(block.links, is_sound) ? nullptr : kBadLink;
  };
  if (const PbspFault fault = check_voxels(tree)) return fault;
  if (const PbspFault fault = first_fault("voxels", index.voxels, judge_voxel)) return fault;
  if (const PbspFault fault = first_fault("forks", index.forks, judge_fork)) return fault;
  return first_fault("sides", index.sides, judge_block);
}

}  // namespace partita::detail
