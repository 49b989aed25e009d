#include "pipelines/quake/collision.h"

#include "cells/thick_cells.h"
#include "tree/unlabelled.h"

namespace partita::quake {
namespace {

/// Brushes may overlap or stand apart by the slack. A leaf that a face looks into gets the benefit of that doubt.
std::vector<Leaf> leaves_by_brushes(const TreeView& tree, const SolidSet& solids, const Scale& scale,
                                    const Interior* interior) {
  std::vector<Leaf> leaves(tree.leaves.begin(), tree.leaves.end());
  // A door's faces, which are numbered after the brushes, may look into a wall.
  const auto is_faced = [&](const Leaf& leaf) {
    return std::ranges::any_of(tree.fragments.subspan(leaf.first_fragment, leaf.fragment_count()),
                               [&](const Fragment& fragment) { return fragment.face < solids.size(); });
  };
  for (Leaf& leaf : leaves) leaf.contents = leaf.fragment_count() > 0 ? 0 : kSolidContents;
  Box bounds = scale.to_world(solids.box_with_margin(scale.steps(24)));
  if (!tree.info.box.empty()) bounds.add(tree.info.box.as<double>().grown(24));
  std::vector<std::uint32_t> near;
  for (const ThickCells::Cell& cell : thick_cells(tree, bounds, scale.grid.step() / 8).cells) {
    const Vec3 center = scale.grid.to_steps(cell.center);
    solids.find(center, scale.slack, near);
    const auto is_deep = [&](std::uint32_t solid) { return solids[solid].holds(center, -scale.slack); };
    Leaf& leaf = leaves[cell.leaf];
    const bool is_in_brush = is_faced(leaf) ? std::ranges::any_of(near, is_deep) : !near.empty();
    const bool is_outside = near.empty() && interior != nullptr && !interior->holds(center);
    leaf.contents = is_in_brush || is_outside ? kSolidContents : 0;
  }
  return leaves;
}

}  // namespace

std::vector<Polytope> colliding_solids(const Model& model) {
  std::vector<Polytope> colliding;
  for (std::size_t i = 0; i < model.solids.size(); ++i) {
    if (model.kinds[i].collides) colliding.push_back(model.solids[i]);
  }
  return colliding;
}

Tree collision_tree(const Scene& scene, const Interior* interior, const Context& context, const ModelSurfaces& models) {
  const SolidSet solids(colliding_solids(scene.models[0]));
  Boundary boundary = boundary_of_union(solids, scene.scale.slack, 0, [&](const Polygon& piece) {
    return interior == nullptr || interior->is_in_front_of(piece);
  });
  Mesh names;
  names.objects = models.objects;
  if (!names.objects.empty()) names.face_objects.resize(solids.size());
  std::vector<std::uint8_t> passable(models.faces.empty() ? 0 : solids.size());
  Arena arena;
  for (const ModelSurfaces::Face& face : models.faces) {
    boundary.parts.emplace_back(face.polygon->with_face(static_cast<std::uint32_t>(passable.size()), arena));
    names.face_objects.push_back(face.object);
    passable.push_back(face.is_passable ? 1 : 0);
  }
  names.face_starts.resize(solids.size() + models.faces.size() + 1);
  const Tree tree = build_unlabelled_tree({scene.scale.grid, std::move(boundary.parts)}, names, context);
  return with_leaves(tree, leaves_by_brushes(tree, solids, scene.scale, interior), std::move(passable));
}

}  // namespace partita::quake
