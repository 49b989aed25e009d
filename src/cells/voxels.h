// The grid of voxels in a query index.
#pragma once

#include "partita/runtime/tree_view.h"

namespace partita {

/// The bounds and the margin, with no voxels yet.
IndexInfo bounds_and_margin(const TreeView& tree);

/// At least so many, as near to cubes as the bounds allow. Returns how many.
std::size_t divide_into_voxels(IndexInfo& info, std::size_t wanted);

using VoxelPlace = Vector3<std::uint32_t>;

VoxelPlace place_of_voxel(VoxelPlace counts, std::size_t voxel);
inline std::size_t voxel_in_place(VoxelPlace counts, VoxelPlace place) {
  return (std::size_t{place.z} * counts.y + place.y) * counts.x + place.x;
}

/// It holds every point that a query may take for one of those voxels'.
Box box_of_voxels(const IndexInfo& info, VoxelPlace first, VoxelPlace end);

/// A box round that part.
inline Box part_in_front(const Box& box, const Plane& plane) {
  const Vec3 size = box.size();
  const double highest = std::max(plane.distance(box.center()) + dot(absolute(plane.normal), size) / 2, 0.0);
  Box part = box;
  for (int axis = 0; axis < 3; ++axis) {
    const double slope = plane.normal[axis];
    if (highest >= std::abs(slope) * size[axis]) continue;
    (slope > 0 ? part.min[axis] : part.max[axis]) = (slope > 0 ? box.max[axis] : box.min[axis]) - highest / slope;
  }
  return part;
}

}  // namespace partita
