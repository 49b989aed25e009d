#include "cells/voxel_starts.h"
#include "partita/lightmaps.h"
#include "partita/query_index.h"
#include "partita/source.h"
#include "partita/tree_files.h"
#include "seeds.h"
#include "support/places.h"
#include "support/warren.h"

namespace partita::fuzz {
namespace {

/// Only a tree that is far too large for a seed gets them by itself.
Tree with_starts_for_clearings(const Tree& tree) {
  const auto kept = std::make_shared<std::pair<Tree, std::vector<Slot>>>(tree, tree.index.voxels.size() / 2);
  find_voxel_starts(tree, tree.index.info[0], kept->second);
  TreeView view = tree;  // NOLINT(cppcoreguidelines-slicing)
  view.index = {tree.index.info, {}, {}, {}, tree.index.boxes, kept->second};
  return {view, kept};
}

}  // namespace

std::vector<Tree> seed_trees() {
  const std::filesystem::path examples = std::filesystem::path(test::kSourceFolder) / "examples";
  const Tree hull = with_query_index(build_tree(test::turned_cube(1), {.kind = TreeKind::kSolidNode}));
  Mesh painted = std::get<Mesh>(read_source(examples / "scenes/crossing.obj").content);
  painted.normals.assign(painted.corners.size(), {0, 0, 1});
  painted.texcoords.assign(painted.corners.size(), {0.5F, 1});
  painted.colors.assign(painted.corners.size(), {});
  painted.lights = {{.position = {1, 2, 3}}};
  std::vector<Tree> trees = {
      load_tree(examples / "lesson.walls"),
      with_lightmaps(build_tree(painted, {.kind = TreeKind::kLeaf, .bounds = BoundsKind::kSphere}),
                     {.luxel_size = 1, .ambient = 1}),
      with_collision_tree(with_query_index(load_tree(examples / "planks.obj")), hull),
      with_starts_for_clearings(hull),
  };
  for (const std::uint32_t dimensions : {2U, 3U}) {
    const test::Warren warren({.seed = 1,
                               .dimensions = dimensions,
                               .size = {4, 4, 1},
                               .solid_share = 0.25,
                               .door_share = 0.4,
                               .turned = dimensions == 2});
    for (const VisCells cells : {VisCells::kLeaves, VisCells::kOccluders}) {
      const Tree seen = with_visibility(warren.tree(), {.cells = cells}, warren.unseen_doors());
      trees.push_back(with_query_index(with_clusters(seen, {.count = 3})));
    }
  }
  Mesh room;
  test::add_box(room, {0, 0, 0}, {4, 4, 4}, true);
  const Door across{"slanted", {{1, 0, 0}, {3, 4, 0}, {3, 4, 4}, {1, 0, 4}}};
  trees.push_back(with_visibility(build_tree(room, {.kind = TreeKind::kSolidLeaf}), {}, {&across, 1}));
  return trees;
}

}  // namespace partita::fuzz
