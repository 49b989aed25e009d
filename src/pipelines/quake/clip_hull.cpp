#include "pipelines/quake/clip_hull.h"

#include "pipelines/quake/collision.h"
#include "pipelines/quake/entities.h"

namespace partita::quake {
namespace {

/// The leaves where the game puts each entity's box.
std::vector<std::uint32_t> occupied_clip_leaves(const Scene& scene, const CellTree& tree) {
  std::vector<std::uint32_t> all;
  std::vector<std::uint32_t> leaves;
  const auto add = [&](Vec3 origin, double lift) {
    tree.find_leaves(origin + Vec3{0, 0, lift / scene.scale.grid.step()}, scene.scale.slack, leaves);
    all.insert(all.end(), leaves.begin(), leaves.end());
  };
  for (const Occupant& occupant : scene.occupants) {
    const Entity& entity = scene.entities[occupant.entity];
    add(occupant.origin, 0);
    if (class_starts_with(entity, "info_player_") || class_starts_with(entity, "monster_")) add(occupant.origin, 1);
    if (class_starts_with(entity, "info_teleport_destination")) add(occupant.origin, 27);
  }
  return all;
}

/// Leaves out the nodes that divide nothing.
ClipHull pruned_hull(const CellTree& tree, std::span<const std::uint32_t> contents, const Scale& scale) {
  constexpr std::int32_t kEither = kLowestContents - 1;
  ClipHull hull;
  std::vector<std::int32_t> results(tree.node_count());
  const auto result_of = [&](Slot slot) -> std::int32_t {
    if (!is_leaf(slot)) return results[static_cast<std::size_t>(slot)];
    return contents[leaf_of(slot)] == CellGraph::kNoVolume ? kEither : contents_of(contents[leaf_of(slot)]);
  };
  for (auto node = static_cast<Slot>(tree.node_count()); node-- > 0;) {
    const std::int32_t front = result_of(tree.node(node).front);
    const std::int32_t back = result_of(tree.node(node).back);
    std::int32_t& result = results[static_cast<std::size_t>(node)];
    result = front == kEither ? back : front;
    if (result == back || back == kEither) continue;
    result = static_cast<std::int32_t>(hull.nodes.size());
    hull.nodes.push_back({scale.to_world(tree.plane(node).unit), {front, back}});
  }
  hull.root = result_of(tree.root()) == kEither ? kSolid : result_of(tree.root());
  return hull;
}

}  // namespace

ClipHull build_clip_hull(const HullInput& input, const Box& box) {
  const Scale& scale = input.scene.scale;
  const std::vector<Polytope> colliding = colliding_solids(input.model);
  std::vector<Arena> storage;
  const SolidSet solids = grow_all(colliding, scale.snap({-box.max, -box.min}), scale.slack, true, storage);
  const Boundary boundary = boundary_of_union(solids, scale.slack, 0,
                                              [&](const Polygon& piece) { return !input.is_outside(piece.center()); });
  const CellTree tree(boundary.parts, input.space_around(solids), scale.slack, input.context);
  const CellGraph graph(tree);

  std::vector<std::uint32_t> contents =
      graph.contents(scale.hairline, scale.slack, [&](Vec3 point, double margin, std::vector<std::uint32_t>& found) {
        solids.find(point, margin, found);
        return !found.empty() || input.is_outside(point) ? kSolidFill : kNoFill;
      });
  if (input.is_world() && input.options.fill) {
    const std::vector<bool> reached = graph.flood(occupied_clip_leaves(input.scene, tree), contents, kSolidFill);
    if (input.interior != nullptr || !reached.back()) fill_unreached(contents, reached, kSolidFill, kSolidFill);
  }
  return pruned_hull(tree, contents, scale);
}

}  // namespace partita::quake
