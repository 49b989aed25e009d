// The areas that doors divide a tree's empty space into.
//
// A leaf that a door runs through is cut into cells along it, in a copy of the tree, so areas do not depend on where
// the tree's planes fall. Two cells are in one area unless doors cover the whole portal between them.
#pragma once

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

/// A tree's empty leaves as cells.
struct LeafCells {
  std::vector<SplitNode> nodes;
  std::vector<std::uint32_t> cell_of_leaf;
  Box bounds;
  PortalGraph graph;
};

/// `leaves` has a record for each cell, and gets its areas.
Areas find_areas(const TreeView& tree, LeafCells cells, const DoorShapes& doors, std::span<VisLeaf> leaves);

}  // namespace partita
