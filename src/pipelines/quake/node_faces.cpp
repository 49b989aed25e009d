#include "pipelines/quake/node_faces.h"

#include <cmath>

#include "base/parallel.h"
#include "cells/portals.h"
#include "pipelines/quake/drawn_boundary.h"
#include "surface/merge.h"

namespace partita::quake {
namespace {

/// Engines round a face's extent outwards to blocks of this many texels.
constexpr double kTexelsPerBlock = 16;

class NodeFaceMaker {
 public:
  NodeFaceMaker(const HullInput& input, const CellTree& tree, std::span<const std::uint32_t> fills, Arena& arena)
      : input_(input),
        tree_(tree),
        fills_(fills),
        arena_(arena),
        merger_(input.scene.scale.weld),
        cutter_(tree, Cells::kLeaves) {}

  void add_node(Slot node) {
    entries_.clear();
    for (std::uint32_t i = 0; const Polygon* polygon : tree_.polygons(node)) {
      const bool is_opposite = i++ >= tree_.node(node).same_count;
      if (polygon->face() == kNone) continue;
      const FaceTag tag = FaceTag::unpacked(polygon->face());
      entries_.push_back({tag.look, is_opposite, i, polygon});
      if (tag.is_mirrored) entries_.push_back({tag.look, !is_opposite, i, polygon});
    }
    std::ranges::sort(entries_, {},
                      [](const Entry& entry) { return std::tie(entry.look, entry.is_opposite, entry.order); });
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      const Entry first = *entry;
      group_.clear();
      for (; entry != entries_.end() && entry->look == first.look && entry->is_opposite == first.is_opposite; ++entry) {
        group_.push_back(entry->polygon);
      }
      const GridPlane* plane = &tree_.plane(node);
      if (first.is_opposite) plane = arena_.keep(plane->flipped());
      for (const Polygon* polygon : merger_.merge(group_, *plane, kNone, arena_)) {
        subdivide({polygon, node, first.look, first.is_opposite, 0, 0});
      }
    }
  }

  std::vector<NodeFace> faces;
  std::vector<std::uint32_t> leaves;

 private:
  struct Entry {
    std::uint32_t look;
    bool is_opposite;
    std::uint32_t order;
    const Polygon* polygon;
  };

  /// A plane that takes as much off the polygon as one lightmap can hold along `axis`; null if it fits already.
  const GridPlane* next_cut(const Polygon& polygon, const BspTexinfo::Axis& axis) {
    const Scale& scale = input_.scene.scale;
    const Plane texels{axis.direction.as<double>() * scale.grid.step(), axis.offset};
    double low = Box::kFar;
    double high = -Box::kFar;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      low = std::min(low, texels.distance(polygon.position(i)));
      high = std::max(high, texels.distance(polygon.position(i)));
    }
    // Welding may move a corner, and the engine works in floats.
    const double texels_per_step = length(texels.normal);
    const double doubt =
        std::min(2.0 * scale.weld * texels_per_step + 0x1p-21 * std::max(-low, high), kTexelsPerBlock / 2 - 1);
    const double most_blocks = std::floor(input_.options.subdivide / kTexelsPerBlock) + 1;
    const double limit = (std::floor((low - doubt) / kTexelsPerBlock) + std::max(most_blocks, 2.0)) * kTexelsPerBlock;
    if (high + doubt <= limit) return nullptr;
    // In the middle of a block, neither side is in doubt.
    const Plane cut{texels.normal * (1 / texels_per_step),
                    (texels.offset - limit + kTexelsPerBlock / 2) / texels_per_step};
    const GridPlane* plane = arena_.keep(GridPlane::nearest_to(cut));
    return polygon.side_of(*plane, 1) == Side::kSpanning ? plane : nullptr;
  }

  void subdivide(NodeFace face) {
    const BspTexinfo& texinfo = input_.scene.looks[face.look].texinfo;
    strips_.assign(1, face.polygon);
    for (const BspTexinfo::Axis& axis : texinfo.axes) {
      if ((texinfo.flags & Look::kUnlit) != 0 || input_.options.subdivide == 0) break;
      for (std::size_t i = strips_.size(); i-- > 0;) {
        while (const GridPlane* plane = next_cut(*strips_[i], axis)) {
          const Halves halves = strips_[i]->cut(*plane, arena_);
          strips_[i] = halves.front;
          strips_.push_back(halves.back);
        }
      }
    }
    for (const Polygon* strip : strips_) {
      face.polygon = strip;
      add_if_seen(face);
    }
  }

  void add_if_seen(NodeFace face) {
    const Node& node = tree_.node(face.node);
    for (const PortalCutter::Piece& piece :
         cutter_.pieces_of(*face.polygon, face.is_opposite ? node.back : node.front, Side::kFront)) {
      const std::uint32_t fill = fills_[leaf_of(piece.front)];
      if ((fill & (kOpaqueFills | kWallFill)) != 0) continue;
      leaves.push_back(leaf_of(piece.front));
      ++face.leaf_count;
    }
    if (face.leaf_count > 0) faces.push_back(face);
  }

  const HullInput& input_;
  const CellTree& tree_;
  std::span<const std::uint32_t> fills_;
  Arena& arena_;
  FaceMerger merger_;
  PortalCutter cutter_;
  std::vector<Entry> entries_;
  std::vector<const Polygon*> group_;
  std::vector<const Polygon*> strips_;
};

}  // namespace

NodeFaces make_node_faces(const HullInput& input, const CellTree& tree, std::span<const std::uint32_t> fills) {
  constexpr std::size_t kNodesAtOnce = 512;
  std::vector<Arena> storage(block_count(tree.node_count(), kNodesAtOnce));
  std::vector<std::vector<NodeFace>> faces(storage.size());
  std::vector<std::vector<std::uint32_t>> leaves(storage.size());
  parallel_blocks(tree.node_count(), kNodesAtOnce, [&](std::size_t begin, std::size_t end) {
    const std::size_t block = begin / kNodesAtOnce;
    NodeFaceMaker maker(input, tree, fills, storage[block]);
    for (std::size_t node = begin; node < end; ++node) maker.add_node(static_cast<Slot>(node));
    faces[block] = std::move(maker.faces);
    leaves[block] = std::move(maker.leaves);
  });
  NodeFaces all{joined(std::move(faces)), joined(std::move(leaves)), std::move(storage)};
  std::uint32_t first = 0;
  for (NodeFace& face : all.faces) face.first_leaf = std::exchange(first, first + face.leaf_count);
  return all;
}

}  // namespace partita::quake
