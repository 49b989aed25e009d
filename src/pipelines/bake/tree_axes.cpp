#include "pipelines/bake/tree_axes.h"

#include <cmath>

#include "tree/bounds.h"
#include "tree/flat_arrays.h"

namespace partita::baking {

Tree in_axes(const Tree& tree, const Axes& axes) {
  const auto storage = std::make_shared<std::pair<Tree, FlatArrays>>(tree, FlatArrays());
  FlatArrays& flat = storage->second;
  flat.planes = Buffer<Plane>(tree.planes.size());
  std::ranges::transform(tree.planes, flat.planes.begin(), [&](const Plane& plane) {
    return Plane{axes.direction(plane.normal), plane.offset * axes.scale};
  });
  flat.vertices = Buffer<Vec3f>(tree.vertices.size());
  std::ranges::transform(tree.vertices, flat.vertices.begin(),
                         [&](Vec3f vertex) { return axes.point(vertex.as<double>()).as<float>(); });
  TreeView view = tree;  // NOLINT(cppcoreguidelines-slicing): `storage` keeps the rest.
  view.planes = flat.planes;
  view.vertices = flat.vertices;
  add_bounds(view, BoundsKind::kBox, flat);
  view.node_boxes = flat.node_boxes;
  view.leaf_boxes = flat.leaf_boxes;

  TreeInfo& info = view.info;
  info.box = flat.info.box;
  info.origin = axes.point(info.origin);
  // Only a power of two leaves floats exact.
  const bool is_exact = std::ldexp(1.0, std::ilogb(axes.scale)) == axes.scale;
  info.tolerance = (info.tolerance + (is_exact ? 0 : 4 * info.step)) * axes.scale;
  // A file's tolerance is at most 16 steps.
  info.step = std::ldexp(1.0, std::ilogb(info.step * axes.scale));
  while (16 * info.step < info.tolerance) info.step *= 2;
  return {view, storage};
}

}  // namespace partita::baking
