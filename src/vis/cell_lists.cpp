#include "vis/cell_lists.h"

#include <tuple>

#include "base/parallel.h"
#include "vis/occluders.h"

namespace partita {
namespace {

/// In grid steps. It is wider than any cell that the flow can lose, so what is in such a cell is in the next one too.
constexpr double kListingReach = 2048;

struct Listing {
  std::uint32_t cell;
  FragmentRun run;
  Boxf box;
};

/// Sorts them by cell, and joins those that follow on.
void gather(std::vector<Listing>& listings) {
  std::ranges::stable_sort(listings, {}, &Listing::cell);
  std::size_t count = 0;
  for (const Listing& next : listings) {
    if (count > 0 && listings[count - 1].cell == next.cell && listings[count - 1].run.end == next.run.first) {
      listings[count - 1].run.end = next.run.end;
      listings[count - 1].box.add(next.box);
    } else {
      listings[count++] = next;
    }
  }
  listings.resize(count);
  listings.shrink_to_fit();
}

void list_fragment(const TreeView& tree, std::span<const SplitNode> nodes, std::uint32_t fragment,
                   std::vector<Listing>& listings) {
  const double reach = kListingReach * tree.info.step;
  std::vector<std::pair<Slot, Corners>> waiting;
  Corners corners = polygon_of(tree, tree.fragments[fragment]);
  for (Slot slot = nodes.empty() ? slot_of_leaf(0) : 0;;) {
    while (!is_leaf(slot)) {
      const SplitNode& node = nodes[static_cast<std::size_t>(slot)];
      double low = Box::kFar;
      double high = -Box::kFar;
      for (const Vec3 corner : corners) {
        low = std::min(low, node.plane.distance(corner));
        high = std::max(high, node.plane.distance(corner));
      }
      if (high > -reach && low < reach) {
        waiting.emplace_back(node.back, cut_corners(corners, {-node.plane.normal, reach - node.plane.offset}, 0).front);
        corners = cut_corners(std::move(corners), {node.plane.normal, reach + node.plane.offset}, 0).front;
      }
      slot = high > -reach ? node.front : node.back;
    }
    Listing& listing = listings.emplace_back(Listing{leaf_of(slot), {fragment, fragment + 1}, {}});
    for (const Vec3 corner : corners)
      listing.box.add(Vec3{corner.x, corner.y, tree.info.dimensions == 2 ? 0 : corner.z}.as<float>());
    if (waiting.empty()) return;
    std::tie(slot, corners) = std::move(waiting.back());
    waiting.pop_back();
  }
}

}  // namespace

CellLists list_fragments(const TreeView& tree, std::span<const SplitNode> nodes) {
  constexpr std::size_t kListedPerTask = 2048;
  std::vector<std::vector<Listing>> blocks(block_count(tree.fragments.size(), kListedPerTask));
  parallel_blocks(tree.fragments.size(), kListedPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<Listing>& block = blocks[begin / kListedPerTask];
    for (std::size_t i = begin; i < end; ++i) list_fragment(tree, nodes, static_cast<std::uint32_t>(i), block);
    gather(block);
  });
  std::vector<Listing> listings = joined(std::move(blocks));
  gather(listings);

  CellLists lists{std::vector<CellContents>(nodes.size() + 1), {}};
  auto next = listings.begin();
  for (std::uint32_t cell = 0; cell < lists.cells.size(); ++cell) {
    CellContents& contents = lists.cells[cell];
    contents.first_run = static_cast<std::uint32_t>(lists.runs.size());
    for (; next != listings.end() && next->cell == cell; ++next, ++contents.run_count) {
      lists.runs.push_back(next->run);
      contents.box.add(next->box);
    }
  }
  return lists;
}

}  // namespace partita
