// Hull 0 of a model: the tree that is drawn, and that points and shots collide with.
#pragma once

#include <array>
#include <vector>

#include "formats/quake/portals.h"
#include "pipelines/quake/hull_input.h"
#include "surface/stitch.h"

namespace partita::quake {

/// All is numbered from 0 within the model.
struct DrawnHull {
  /// A child that is solid space. Others are nodes, or leaves as in a `Slot`.
  static constexpr Slot kSolidChild = std::numeric_limits<Slot>::min();

  struct Node {
    Plane plane;  ///< In units.
    std::array<Slot, 2> children{};
    GridBox box{};
    BspRange faces{};
  };
  struct Leaf {
    Contents contents;
    GridBox box;
    std::vector<std::uint32_t> faces{};
  };
  struct Face {
    std::uint32_t look;
    bool is_opposite;
    /// What is in front of it. The software renderer can share an edge only between faces that agree in this.
    Contents contents;
  };

  /// In pre-order. There is at least one.
  std::vector<Node> nodes;
  std::vector<Leaf> leaves;
  std::vector<Face> faces;
  /// With an outline for each face.
  Surface surface;
  /// Only for a sealed world.
  PortalFile portals;
  std::uint32_t cracks = 0;
};

/// What fills each leaf of a tree of the model's `solids`. Space that no entity can reach is solid.
std::vector<std::uint32_t> fills_of_leaves(const HullInput& input, const SolidSet& solids, const CellTree& tree,
                                           const CellGraph& graph);

DrawnHull build_drawn_hull(const HullInput& input);

}  // namespace partita::quake
