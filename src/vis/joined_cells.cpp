#include "vis/joined_cells.h"

#include <map>
#include <tuple>

#include "base/groups.h"
#include "base/parallel.h"
#include "vis/hulls.h"

namespace partita {
namespace {

/// The leaves below each node are one run, and those of its back start at `middle`.
struct LeafRun {
  std::uint32_t first = 0;
  std::uint32_t middle = 0;
  std::uint32_t end = 0;
};

std::vector<LeafRun> leaf_runs(std::span<const SplitNode> nodes) {
  std::vector<LeafRun> runs(nodes.size());
  const auto run_at = [&](Slot slot) {
    return is_leaf(slot) ? LeafRun{leaf_of(slot), 0, leaf_of(slot) + 1} : runs[static_cast<std::size_t>(slot)];
  };
  for (std::size_t i = nodes.size(); i-- > 0;)
    runs[i] = {run_at(nodes[i].front).first, run_at(nodes[i].back).first, run_at(nodes[i].back).end};
  return runs;
}

/// The open parts between two cells on one plane become a few hulls, a little larger and far quicker to flow through.
PortalGraph portals_between(const LeafCells& fine, std::span<const LeafRun> runs,
                            std::span<const std::uint32_t> cell_of_leaf) {
  constexpr double kLooseness = 1.5;
  struct Place {
    std::uint32_t back;
    std::uint32_t front;
    std::size_t node;
    bool operator<(const Place& other) const {
      return std::tie(back, front, node) < std::tie(other.back, other.front, other.node);
    }
  };
  std::map<Place, std::vector<Corners>> parts_at;
  for (const PortalGraph::Portal& portal : fine.graph.portals) {
    Place place{cell_of_leaf[portal.back], cell_of_leaf[portal.front], 0};
    if (place.back == place.front) continue;
    while ((portal.front < runs[place.node].middle) == (portal.back < runs[place.node].middle)) {
      const SplitNode& node = fine.nodes[place.node];
      place.node = static_cast<std::size_t>(portal.front < runs[place.node].middle ? node.front : node.back);
    }
    const std::span<const Vec3> corners = fine.graph.corners_of(portal);
    parts_at[place].emplace_back(corners.begin(), corners.end());
  }
  std::vector<std::pair<Place, std::vector<Corners>>> all(std::make_move_iterator(parts_at.begin()),
                                                          std::make_move_iterator(parts_at.end()));
  parallel_each(all.size(), 64, [&](std::size_t i) {
    std::vector<Corners>& parts = all[i].second;
    if (parts.size() == 1 || parts[0].size() == 2) return;
    std::vector<PieceHull> hulls = tight_hulls(parts, fine.nodes[all[i].first.node].plane, kLooseness);
    parts.clear();
    for (PieceHull& hull : hulls) parts.push_back(std::move(hull.corners));
  });
  PortalGraph graph;
  graph.is_from_occluders = true;
  for (const auto& [place, parts] : all) {
    for (const Corners& part : parts) graph.add(place.back, place.front, part);
  }
  return graph;
}

void copy_pruned(std::span<const SplitNode> nodes, std::span<const LeafRun> runs,
                 std::span<const std::uint32_t> cell_of_leaf, LeafCells& pruned) {
  std::vector<std::uint32_t> changes(cell_of_leaf.size());
  for (std::size_t leaf = 1; leaf < changes.size(); ++leaf)
    changes[leaf] = changes[leaf - 1] + (cell_of_leaf[leaf] == cell_of_leaf[leaf - 1] ? 0 : 1);
  struct Waiting {
    Slot slot;
    std::size_t parent;
    Slot SplitNode::*link;
  };
  for (std::vector<Waiting> waiting{{nodes.empty() ? slot_of_leaf(0) : 0, 0, nullptr}}; !waiting.empty();) {
    const Waiting next = waiting.back();
    waiting.pop_back();
    const auto index = static_cast<std::size_t>(next.slot);
    const std::uint32_t first = is_leaf(next.slot) ? leaf_of(next.slot) : runs[index].first;
    const bool is_one_cell = is_leaf(next.slot) || changes[first] == changes[runs[index].end - 1];
    if (next.link != nullptr) {
      pruned.nodes[next.parent].*next.link = is_one_cell
                                                 ? slot_of_leaf(static_cast<std::uint32_t>(pruned.cell_of_leaf.size()))
                                                 : static_cast<Slot>(pruned.nodes.size());
    }
    if (is_one_cell) {
      pruned.cell_of_leaf.push_back(cell_of_leaf[first]);
      continue;
    }
    waiting.push_back({nodes[index].back, pruned.nodes.size(), &SplitNode::back});
    waiting.push_back({nodes[index].front, pruned.nodes.size(), &SplitNode::front});
    pruned.nodes.push_back(nodes[index]);
  }
}

CellLists lists_of_cells(const CellLists& of_leaves, std::span<const std::uint32_t> cell_of_leaf,
                         std::size_t cell_count) {
  CellLists lists{std::vector<CellContents>(cell_count), {}};
  std::vector<std::vector<FragmentRun>> runs(cell_count);
  for (std::uint32_t leaf = 0; leaf < cell_of_leaf.size(); ++leaf) {
    lists.cells[cell_of_leaf[leaf]].box.add(of_leaves.cells[leaf].box);
    std::ranges::copy(of_leaves.runs_of(leaf), std::back_inserter(runs[cell_of_leaf[leaf]]));
  }
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    CellContents& contents = lists.cells[cell];
    contents.first_run = static_cast<std::uint32_t>(lists.runs.size());
    std::ranges::sort(runs[cell], {}, &FragmentRun::first);
    for (const FragmentRun run : runs[cell]) {
      if (contents.run_count > 0 && run.first <= lists.runs.back().end) {
        lists.runs.back().end = std::max(lists.runs.back().end, run.end);
      } else {
        lists.runs.push_back(run);
        ++contents.run_count;
      }
    }
  }
  return lists;
}

struct SharedArea {
  std::pair<std::uint32_t, std::uint32_t> between;
  double area;
};

/// Each group joins the neighbour that it is most open to, unless that is a small share of all its openings: a crack
/// should not make one cell of a room and the outdoors. Returns whether any did.
template <class MayJoin>
bool join_widest(std::vector<SharedArea>& openings, Groups& groups, std::size_t leaf_count, MayJoin may_join) {
  constexpr double kLeastShare = 0.2;
  for (SharedArea& opening : openings)
    opening.between = std::minmax({groups.head_of(opening.between.first), groups.head_of(opening.between.second)});
  std::erase_if(openings, [](const SharedArea& opening) { return opening.between.first == opening.between.second; });
  std::ranges::stable_sort(openings, {}, &SharedArea::between);
  std::vector<SharedArea> sums;
  for (const SharedArea& opening : openings) {
    if (sums.empty() || sums.back().between != opening.between) sums.push_back({opening.between, 0});
    sums.back().area += opening.area;
  }
  openings = std::move(sums);

  std::vector<double> totals(leaf_count);
  std::vector<SharedArea> widest(leaf_count);
  for (const SharedArea& opening : openings) {
    for (const std::uint32_t group : {opening.between.first, opening.between.second}) {
      totals[group] += opening.area;
      if (opening.area > widest[group].area && may_join(opening.between.first, opening.between.second))
        widest[group] = opening;
    }
  }
  bool has_joined = false;
  for (std::size_t group = 0; group < leaf_count; ++group) {
    if (widest[group].area <= kLeastShare * totals[group]) continue;
    groups.join(widest[group].between.first, widest[group].between.second);
    has_joined = true;
  }
  return has_joined;
}

}  // namespace

JoinedCells join_cells(LeafCells fine, const CellLists& lists, std::span<const std::uint32_t> tile_of_leaf,
                       std::span<const VisLeaf> leaves, double hairline) {
  const auto may_join = [&](std::uint32_t a, std::uint32_t b) {
    return tile_of_leaf[a] == tile_of_leaf[b] && is_leaf(leaves[a].areas_root) &&
           leaves[a].areas_root == leaves[b].areas_root;
  };
  std::vector<PortalGraph::Portal>& portals = fine.graph.portals;
  const auto first_hairline = std::stable_partition(
      portals.begin(), portals.end(),
      [&](const PortalGraph::Portal& portal) { return is_wider_than(fine.graph.corners_of(portal), hairline); });
  std::vector<SharedArea> openings;
  std::vector<bool> has_home(leaves.size());
  for (const PortalGraph::Portal& portal : std::span(portals.begin(), first_hairline)) {
    openings.push_back({{portal.back, portal.front}, length(normal_by_area(fine.graph.corners_of(portal)))});
    has_home[portal.back] = has_home[portal.front] = true;
  }
  Groups groups(leaves.size());
  while (join_widest(openings, groups, leaves.size(), may_join)) {
  }
  // Rounding leaves hairlines through curved walls. So one only gives a home to a needle of a leaf.
  for (const PortalGraph::Portal& portal : std::span(first_hairline, portals.end())) {
    const std::uint32_t needle = has_home[portal.back] ? portal.front : portal.back;
    if (has_home[needle] || !may_join(portal.back, portal.front)) continue;
    groups.join(portal.back, portal.front);
    has_home[needle] = true;
  }
  portals.erase(first_hairline, portals.end());

  JoinedCells result;
  std::vector<std::uint32_t> cell_of_leaf;
  for (std::uint32_t leaf = 0; leaf < leaves.size(); ++leaf) {
    const std::uint32_t head = groups.head_of(leaf);
    cell_of_leaf.push_back(head == leaf ? static_cast<std::uint32_t>(result.first_leaves.size()) : cell_of_leaf[head]);
    if (head == leaf) result.first_leaves.push_back(leaf);
  }
  const std::vector<LeafRun> runs = leaf_runs(fine.nodes);
  result.cells.bounds = fine.bounds;
  result.cells.graph = portals_between(fine, runs, cell_of_leaf);
  result.cells.graph.cell_count = static_cast<std::uint32_t>(result.first_leaves.size());
  copy_pruned(fine.nodes, runs, cell_of_leaf, result.cells);
  result.lists = lists_of_cells(lists, cell_of_leaf, result.first_leaves.size());
  return result;
}

}  // namespace partita
