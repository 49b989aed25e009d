#include "vis/occluder_cells.h"

#include <numeric>
#include <utility>

#include "vis/joined_cells.h"
#include "vis/occluder_tree.h"
#include "vis/openings.h"

namespace partita {
namespace {

/// The leaves below the tiles cost only linear time.
constexpr std::size_t kLeavesPerTile = 64;

void store_nodes(std::span<const SplitNode> nodes, OwnCells& stored) {
  stored.nodes.resize(nodes.size());
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    Node& node = stored.nodes[i];
    node = {.plane = 2 * i,
            .front = nodes[i].front,
            .back = nodes[i].back,
            .parent = node.parent,
            .depth = node.depth,
            .id = i};
    stored.planes.push_back(nodes[i].plane);
    for (const Slot child : {node.front, node.back}) {
      if (!is_leaf(child))
        stored.nodes[static_cast<std::size_t>(child)] = {.parent = static_cast<Slot>(i), .depth = node.depth + 1};
    }
  }
}

}  // namespace

DividedSpace divide_by_occluders(const TreeView& tree, const Box& bounds, const DoorShapes& doors,
                                 const VisOptions& options) {
  const std::vector<bool> opaque = opaque_fragments(tree, options.see_through);
  const TreeBudget budget{options.cell_budget, kLeavesPerTile * options.cell_budget};
  std::vector<FlatPatch> patches = largest_patches(tree, opaque, budget.leaves);
  // A cell that a door ran through would be seen whole from either side.
  for (const DoorPiece& piece : doors.pieces) {
    if (piece.corners.size() > 2 && bounds.holds(box_of_corners(piece.corners)))
      patches.push_back({piece.plane, piece.corners, area_of(piece.corners)});
  }
  std::ranges::stable_sort(patches, std::greater(), &FlatPatch::area);
  const OccluderTree fine_tree = occluder_tree(patches, bounds, flatness_of(tree), budget);
  const CellLists lists = list_fragments(tree, fine_tree.nodes);

  LeafCells fine{fine_tree.nodes, std::vector<std::uint32_t>(fine_tree.tile_of_leaf.size()), bounds, {}};
  std::iota(fine.cell_of_leaf.begin(), fine.cell_of_leaf.end(), 0U);
  fine.open_parts = [&](const PortalGraph& graph, std::span<const std::uint32_t> leaf_of_cell) {
    return open_parts(graph, leaf_of_cell, tree, lists, opaque);
  };
  fine.graph =
      fine.open_parts(portals_of_tree(fine.nodes, fine.cell_of_leaf, bounds, tree.info.dimensions), fine.cell_of_leaf);
  std::vector<VisLeaf> fine_leaves = leaves_of(fine);
  DividedSpace space;
  space.areas = find_areas(tree, fine, doors, fine_leaves);

  JoinedCells whole = join_cells(std::move(fine), lists, fine_tree.tile_of_leaf, fine_leaves, 3 * flatness_of(tree));
  space.leaves = leaves_of(whole.cells);
  const std::vector<std::uint32_t> fine_areas = std::exchange(space.areas.leaf_areas, {});
  for (std::size_t cell = 0; cell < space.leaves.size(); ++cell) {
    const VisLeaf& first = fine_leaves[whole.first_leaves[cell]];
    space.leaves[cell].areas_root = first.areas_root;
    space.leaves[cell].first_area = static_cast<std::uint32_t>(space.areas.leaf_areas.size());
    space.leaves[cell].area_count = first.area_count;
    std::ranges::copy(std::span(fine_areas).subspan(first.first_area, first.area_count),
                      std::back_inserter(space.areas.leaf_areas));
  }
  store_nodes(whole.cells.nodes, space.own);
  space.own.lists = std::move(whole.lists);
  space.graph = std::move(whole.cells.graph);
  space.columns = std::move(whole.cells.cell_of_leaf);
  return space;
}

}  // namespace partita
