// The areas that doors divide a tree's empty space into.
//
// A leaf that a door runs through is cut into cells along it, in a copy of the tree, so areas do not depend on where
// the tree's planes fall. Two cells are in one area unless doors cover the whole portal between them.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "vis/door_shapes.h"
#include "vis/tree_portals.h"

namespace partita {

struct Areas {
  std::uint32_t count = 0;
  std::vector<AreaNode> nodes;
  std::vector<std::uint32_t> leaf_areas;
  std::vector<DoorwayRecord> doorways;
  std::vector<Vec3> corners;
  /// Doors that have the same area on both sides.
  std::vector<std::uint32_t> idle_doors;
};

/// The leaves of a tree as cells: a solid leaf tree's empty ones, or all those of a tree of occluders.
struct LeafCells {
  std::vector<SplitNode> nodes;
  std::vector<std::uint32_t> cell_of_leaf;
  Box bounds;
  PortalGraph graph;
  /// Only for a tree of occluders: takes from portals what faces cover. It is told the leaf that each cell is in.
  std::function<PortalGraph(const PortalGraph&, std::span<const std::uint32_t>)> open_parts{};
};

/// A record for each cell, with only a leaf of it and that leaf's parent.
std::vector<VisLeaf> leaves_of(const LeafCells& cells);

/// `leaves` has a record for each cell, and gets its areas.
Areas find_areas(const TreeView& tree, LeafCells cells, const DoorShapes& doors, std::span<VisLeaf> leaves);

}  // namespace partita
