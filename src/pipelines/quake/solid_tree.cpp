#include "pipelines/quake/solid_tree.h"

#include <numeric>

#include "base/parallel.h"
#include "cells/convex_shape.h"
#include "cells/thick_cells.h"
#include "geom/corners.h"
#include "pipelines/quake/contents.h"
#include "pipelines/quake/world_tree.h"
#include "tree/unlabelled.h"

namespace partita::quake {
namespace {

/// More than a compiler's rounding moves most faces, in the level's units.
constexpr double kLift = 1.0 / 32;

/// The world's faces that can be seen through become an object of their own.
void set_fences_apart(Mesh& mesh) {
  const auto fences = static_cast<std::uint32_t>(mesh.objects.size());
  for (std::size_t face = 0; face < mesh.face_materials.size(); ++face) {
    if (mesh.face_objects[face] != 0 || !mesh.materials[mesh.face_materials[face]].name.starts_with('{')) continue;
    if (mesh.objects.size() == fences) mesh.objects.emplace_back("fences");
    mesh.face_objects[face] = fences;
  }
}

/// A liquid has a face for each side already, so the builder need not know of it.
std::vector<std::uint8_t> passable_with_liquids(const TreeView& tree, const Mesh& mesh) {
  std::vector<std::uint8_t> flags(tree.passable.begin(), tree.passable.end());
  flags.resize(mesh.face_count());
  for (std::size_t face = 0; face < mesh.face_materials.size(); ++face) {
    if ((TextureRole(mesh.materials[mesh.face_materials[face]].name).fill & kLiquidFills) != 0) flags[face] = 1;
  }
  return flags;
}

bool is_open_leaf(const Bsp& bsp, std::uint32_t leaf) { return leaf != 0 && bsp.leaves[leaf].contents != kSky; }

bool reaches_open_space(const Bsp& bsp, const WorldTree& world, Corners shape) {
  std::vector<std::pair<Slot, Corners>> waiting;
  for (waiting.emplace_back(0, std::move(shape)); !waiting.empty();) {
    const Slot slot = waiting.back().first;
    Corners part = std::move(waiting.back().second);
    waiting.pop_back();
    if (!is_wider_than(part, 2 * kLift)) continue;
    if (is_leaf(slot)) {
      if (is_open_leaf(bsp, leaf_of(slot))) return true;
      continue;
    }
    const SplitNode& node = world.node(slot);
    // A part that is near the plane all over goes to the side that its middle is on.
    const bool leans_back = node.plane.distance(mean_of(part)) < 0;
    BothSides<Corners> halves = cut_corners(std::move(part), leans_back ? node.plane.flipped() : node.plane, 2 * kLift);
    waiting.emplace_back(leans_back ? node.back : node.front, std::move(halves.front));
    waiting.emplace_back(leans_back ? node.front : node.back, std::move(halves.back));
  }
  return false;
}

/// The sides that leaves share, solid or not.
PortalGraph sides_of_leaves(const TreeView& tree) {
  std::vector<std::uint32_t> cell_of_leaf(tree.leaf_count());
  std::iota(cell_of_leaf.begin(), cell_of_leaf.end(), 0U);
  return portals_of_tree(split_nodes_of(tree), cell_of_leaf, tree.info.box.as<double>().grown(8), 3);
}

/// Rounding lets a sliver of a face, or of a side, stray into a leaf that is solid but for that.
void close_buried_leaves(const TreeView& tree, const Bsp& bsp, const WorldTree& world, std::span<Leaf> leaves) {
  const Box bounds = tree.info.box.as<double>().grown(8);
  const auto is_open = [&](Corners shape) {
    for (Vec3& corner : shape) corner = corner + tree.info.origin;
    return reaches_open_space(bsp, world, std::move(shape));
  };
  for (ThickCells::Cell& cell : thick_cells(tree, bounds, tree.info.step).cells) {
    Leaf& leaf = leaves[cell.leaf];
    if (leaf.solid() || is_open_leaf(bsp, world.leaf_at(tree.info.origin + cell.center))) continue;
    for (Plane& side : cell.sides) side.offset -= 4 * kLift;
    const ConvexShape core = ConvexShape(bounds).cut_by(cell.sides);
    const auto looks_into_the_open = [&](const Fragment& fragment) {
      Corners lifted;
      for (const Vec3f corner : tree.vertices_of(fragment))
        lifted.push_back(corner.as<double>() + tree.plane(fragment.plane).normal * (4 * kLift));
      return is_open(std::move(lifted));
    };
    if (core.faces().empty() || std::ranges::any_of(core.faces(), is_open, &ConvexShape::Face::corners) ||
        std::ranges::any_of(tree.fragments.subspan(leaf.first_fragment, leaf.fragment_count()), looks_into_the_open))
      continue;
    leaf.contents = kSolidContents;
  }
}

std::vector<Leaf> labelled_leaves(const TreeView& tree, const Bsp& bsp, const WorldTree& world) {
  std::vector<Leaf> leaves(tree.leaves.begin(), tree.leaves.end());
  const auto is_of_world = [&](const Fragment& fragment) {
    const std::uint32_t object = tree.face_of(fragment).object;
    return object == 0 || object >= bsp.models.size();
  };
  for (Leaf& leaf : leaves) {
    const bool is_faced =
        std::ranges::any_of(tree.fragments.subspan(leaf.first_fragment, leaf.fragment_count()), is_of_world);
    leaf.contents = is_faced ? 0 : kSolidContents;
  }
  const PortalGraph sides = sides_of_leaves(tree);
  for (const PortalGraph::Portal& side : sides.portals) {
    const Vec3 forward = normalized(normal_by_area(sides.corners_of(side))) * kLift;
    for (const bool in_front : {true, false}) {
      Leaf& leaf = leaves[in_front ? side.front : side.back];
      if (!leaf.solid()) continue;
      Corners lifted;
      for (const Vec3 corner : sides.corners_of(side))
        lifted.push_back(tree.info.origin + corner + (in_front ? forward : -forward));
      if (reaches_open_space(bsp, world, std::move(lifted))) leaf.contents = 0;
    }
  }
  close_buried_leaves(tree, bsp, world, leaves);
  return leaves;
}

}  // namespace

Tree solid_leaf_tree(const std::filesystem::path& level, Mesh mesh, BuildOptions options, const Context& context) {
  const Bsp bsp = read_bsp(level);
  const WorldTree world(level, bsp);
  set_fences_apart(mesh);
  for (std::size_t object = 1; object < mesh.objects.size(); ++object)
    options.passable_objects.push_back(mesh.objects[object]);
  Tree tree = build_unlabelled_tree(mesh, options, context);
  if (tree.nodes.empty()) return tree;

  return with_leaves(tree, with_threads(context, [&] { return labelled_leaves(tree, bsp, world); }),
                     passable_with_liquids(tree, mesh));
}

}  // namespace partita::quake
