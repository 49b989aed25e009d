// The faces of the drawn hull: each node's polygons, merged, and then cut to the size of a lightmap.
#pragma once

#include <vector>

#include "pipelines/quake/hull_input.h"

namespace partita::quake {

struct NodeFace {
  const Polygon* polygon;
  Slot node;
  std::uint32_t look;
  /// It faces against the node's plane.
  bool is_opposite;
  /// A run of `NodeFaces::leaves`: those that are in front of it.
  std::uint32_t first_leaf;
  std::uint32_t leaf_count;
};

struct NodeFaces {
  /// In the order of their nodes.
  std::vector<NodeFace> faces;
  std::vector<std::uint32_t> leaves;
  std::vector<Arena> storage;

  [[nodiscard]] std::span<const std::uint32_t> leaves_of(const NodeFace& face) const {
    return std::span(leaves).subspan(face.first_leaf, face.leaf_count);
  }
};

/// Leaves out the faces that nobody can see, by the `fills` of the leaves before them.
NodeFaces make_node_faces(const HullInput& input, const CellTree& tree, std::span<const std::uint32_t> fills);

}  // namespace partita::quake
