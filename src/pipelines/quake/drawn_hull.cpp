#include "pipelines/quake/drawn_hull.h"

#include <unordered_map>
#include <unordered_set>

#include "pipelines/quake/cluster_portals.h"
#include "pipelines/quake/drawn_boundary.h"
#include "pipelines/quake/node_faces.h"

namespace partita::quake {
namespace {

/// The original engine's limit.
constexpr std::size_t kMostCorners = 64;

/// Turns the cells into Quake's nodes and leaves, less the nodes that divide nothing.
class HullNumbering {
 public:
  HullNumbering(const CellTree& tree, const CellGraph& graph, std::span<const std::uint32_t> fills, DrawnHull& hull)
      : tree_(tree),
        graph_(graph),
        fills_(fills),
        hull_(hull),
        faces_of_node_(tree.node_count()),
        stand_ins_(tree.node_count()),
        leaf_numbers_(tree.leaf_count(), kNone) {}

  void number(const NodeFaces& made, const Scale& scale) {
    for (std::uint32_t face = 0; face < hull_.surface.faces.size(); ++face) {
      BspRange& range = faces_of_node_[static_cast<std::size_t>(made.faces[hull_.surface.faces[face].source].node)];
      if (range.count++ == 0) range.first = face;
    }
    prune();
    add_nodes(scale);
    for (const Surface::Face& face : hull_.surface.faces) add_face(made, face);
    add_bounds();
  }

  /// For each leaf of the tree: the hull's leaf that holds it, or kNone.
  [[nodiscard]] std::span<const std::uint32_t> leaf_numbers() const { return leaf_numbers_; }

 private:
  [[nodiscard]] Slot stand_in(Slot slot) const {
    return is_leaf(slot) ? slot : stand_ins_[static_cast<std::size_t>(slot)];
  }
  [[nodiscard]] bool has_no_volume(Slot slot) const {
    return is_leaf(slot) && fills_[leaf_of(slot)] == CellGraph::kNoVolume;
  }
  [[nodiscard]] Contents contents_at(Slot leaf) const { return contents_of(fills_[leaf_of(leaf)]); }

  void prune() {
    for (auto node = static_cast<Slot>(tree_.node_count()); node-- > 0;) {
      const Slot front = stand_in(tree_.node(node).front);
      const Slot back = stand_in(tree_.node(node).back);
      Slot& result = stand_ins_[static_cast<std::size_t>(node)] = node;
      if (faces_of_node_[static_cast<std::size_t>(node)].count > 0) continue;
      if (has_no_volume(front) || has_no_volume(back)) {
        result = has_no_volume(front) ? back : front;
      } else if (is_leaf(front) && is_leaf(back) && contents_at(front) == contents_at(back) &&
                 (tree_.is_within_cluster(node) || contents_at(front) == kSolid || contents_at(front) == kSky)) {
        result = front;
        merged_leaves_.emplace_back(leaf_of(back), leaf_of(front));
      }
    }
  }

  void add_nodes(const Scale& scale) {
    struct Waiting {
      Slot slot;
      std::size_t parent;
      std::size_t side;
    };
    std::vector<Waiting> waiting = {{stand_in(tree_.root()), 0, 0}};
    if (is_leaf(waiting[0].slot)) {
      // Engines need a node at the root. All that matters is in front of this one.
      const double floor = scale.to_world(tree_.space().box).min.z;
      hull_.nodes.push_back({{{0, 0, 1}, -floor}, {0, DrawnHull::kSolidChild}});
      if (contents_at(waiting[0].slot) == kEmpty) waiting.push_back({waiting[0].slot, 0, 1});
    }
    while (!waiting.empty()) {
      const auto [slot, parent, side] = waiting.back();
      waiting.pop_back();
      Slot number = DrawnHull::kSolidChild;
      if (!is_leaf(slot)) {
        number = static_cast<Slot>(hull_.nodes.size());
        hull_.nodes.push_back(
            {.plane = scale.to_world(tree_.plane(slot).unit), .faces = faces_of_node_[static_cast<std::size_t>(slot)]});
        waiting.push_back({stand_in(tree_.node(slot).back), hull_.nodes.size() - 1, 1});
        waiting.push_back({stand_in(tree_.node(slot).front), hull_.nodes.size() - 1, 0});
      } else if (contents_at(slot) != kSolid) {
        leaf_numbers_[leaf_of(slot)] = static_cast<std::uint32_t>(hull_.leaves.size());
        number = slot_of_leaf(leaf_numbers_[leaf_of(slot)]);
        hull_.leaves.push_back({contents_at(slot), graph_.box_of(leaf_of(slot))});
      }
      if (number != 0) hull_.nodes[parent].children[side] = number;
    }
    for (std::size_t i = merged_leaves_.size(); i-- > 0;) {
      const auto [leaf, into] = merged_leaves_[i];
      leaf_numbers_[leaf] = leaf_numbers_[into];
      if (leaf_numbers_[leaf] != kNone) hull_.leaves[leaf_numbers_[leaf]].box.add(graph_.box_of(leaf));
    }
  }

  /// Solid leaves list no faces, so what is seen through a fence is listed by the nearest open leaves.
  const std::vector<std::uint32_t>& open_leaves_around(std::uint32_t fence) {
    const auto [entry, is_new] = around_fence_.try_emplace(fence);
    std::vector<std::uint32_t>& open = entry->second;
    if (!is_new) return open;
    std::vector<std::uint32_t> cells = {fence};
    std::unordered_set<std::uint32_t> seen = {fence, graph_.outside()};
    for (std::size_t i = 0; i < cells.size() && open.empty(); ++i) {
      for (const std::uint32_t link : graph_.links_of(cells[i])) {
        const std::uint32_t next = graph_.links()[link].beyond(cells[i]);
        if (!seen.insert(next).second || (fills_[next] & kOpaqueFills) != 0) continue;
        (leaf_numbers_[next] != kNone ? open : cells).push_back(next);
      }
    }
    return open;
  }

  void add_face(const NodeFaces& made, const Surface::Face& outline) {
    const NodeFace& face = made.faces[outline.source];
    const auto number = static_cast<std::uint32_t>(hull_.faces.size());
    hull_.faces.push_back({face.look, face.is_opposite, contents_of(fills_[made.leaves_of(face)[0]])});
    const auto mark = [&](std::uint32_t leaf) -> DrawnHull::Leaf& {
      DrawnHull::Leaf& marked = hull_.leaves[leaf_numbers_[leaf]];
      if (marked.faces.empty() || marked.faces.back() != number) marked.faces.push_back(number);
      return marked;
    };
    for (const std::uint32_t leaf : made.leaves_of(face)) {
      if (leaf_numbers_[leaf] != kNone) {
        mark(leaf);
      } else {
        for (const std::uint32_t open : open_leaves_around(leaf)) mark(open).box.add(face.polygon->bounds());
      }
    }
  }

  void add_bounds() {
    for (std::size_t i = hull_.nodes.size(); i-- > 0;) {
      DrawnHull::Node& node = hull_.nodes[i];
      for (const Slot child : node.children) {
        if (child == DrawnHull::kSolidChild) continue;
        node.box.add(is_leaf(child) ? hull_.leaves[leaf_of(child)].box
                                    : hull_.nodes[static_cast<std::size_t>(child)].box);
      }
      for (const Surface::Face& face : std::span(hull_.surface.faces).subspan(node.faces.first, node.faces.count)) {
        for (const std::uint32_t corner : hull_.surface.corners_of(face))
          node.box.add(round_to_integers(hull_.surface.points[corner]));
      }
    }
  }

  const CellTree& tree_;
  const CellGraph& graph_;
  std::span<const std::uint32_t> fills_;
  DrawnHull& hull_;
  std::vector<BspRange> faces_of_node_;
  /// For each node: itself, or what is left of its subtree.
  std::vector<Slot> stand_ins_;
  /// A leaf, and the one that took it in.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> merged_leaves_;
  std::vector<std::uint32_t> leaf_numbers_;
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> around_fence_;
};

}  // namespace

std::vector<std::uint32_t> fills_of_leaves(const HullInput& input, const SolidSet& solids, const CellTree& tree,
                                           const CellGraph& graph) {
  const Scale& scale = input.scene.scale;
  std::vector<std::uint32_t> fills =
      graph.contents(scale.hairline, scale.slack, [&](Vec3 point, double margin, std::vector<std::uint32_t>& found) {
        solids.find(point, margin, found);
        std::uint32_t fill = kNoFill;
        for (const std::uint32_t brush : found) fill |= input.model.kinds[brush].fill;
        return (fill & kOpaqueFills) == 0 && input.is_outside(point) ? kSolidFill : fill;
      });
  if (input.interior == nullptr) return fills;

  // Detail seals no level, but it can seal a pocket.
  std::vector<std::uint32_t> occupied;
  std::vector<std::uint32_t> leaves;
  for (const Occupant& occupant : input.scene.occupants) {
    tree.find_leaves(occupant.origin, scale.slack, leaves);
    occupied.insert(occupied.end(), leaves.begin(), leaves.end());
  }
  fill_unreached(fills, graph.flood(occupied, fills, kOpaqueFills), kOpaqueFills, kSolidFill);
  return fills;
}

DrawnHull build_drawn_hull(const HullInput& input) {
  const Scale& scale = input.scene.scale;
  const SolidSet solids(input.model.solids);
  const DrawnBoundary drawn = drawn_boundary(input, solids);
  const CellTree tree(drawn.boundary.parts, input.space_around(solids), scale.slack, input.context);
  const CellGraph graph(tree);
  const std::vector<std::uint32_t> fills = fills_of_leaves(input, solids, tree, graph);
  const NodeFaces made = make_node_faces(input, tree, fills);

  DrawnHull hull;
  hull.cracks = drawn.cracks;
  std::vector<const Polygon*> polygons;
  polygons.reserve(made.faces.size());
  for (const NodeFace& face : made.faces) polygons.push_back(face.polygon);
  hull.surface = stitch(polygons, scale.weld, kMostCorners);
  HullNumbering numbering(tree, graph, fills, hull);
  numbering.number(made, scale);
  if (input.interior != nullptr)
    hull.portals = cluster_portals(input, tree, fills, numbering.leaf_numbers(), hull.leaves.size());
  return hull;
}

}  // namespace partita::quake
