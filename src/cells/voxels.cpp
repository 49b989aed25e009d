#include "cells/voxels.h"

#include "base/floats.h"

namespace partita {

IndexInfo bounds_and_margin(const TreeView& tree) {
  const Box box = tree.info.box.as<double>();
  const Box bounds = box.grown(length(box.size()) / 256);
  // Floats are good to 2^-24 of this.
  const double reach = length(absolute(bounds.center()) + bounds.size() * 0.5);
  return {kIndexRevision,
          Box{rounded_to_floats(bounds.min), rounded_to_floats(bounds.max)}.as<float>(),
          {},
          {},
          static_cast<float>(std::max(0x1p-17 * reach, 32 * tree.info.tolerance))};
}

std::size_t divide_into_voxels(IndexInfo& info, std::size_t wanted) {
  const Vec3f size = info.bounds.size();
  info.voxel_counts = {1, 1, 1};
  const auto total = [&] { return std::size_t{info.voxel_counts.x} * info.voxel_counts.y * info.voxel_counts.z; };
  while (total() < wanted) {
    const Vec3f counts = info.voxel_counts.as<float>();
    ++info.voxel_counts[dominant_axis(Vec3f{size.x / counts.x, size.y / counts.y, size.z / counts.z})];
  }
  for (int axis = 0; axis < 3; ++axis)
    info.voxels_per_unit[axis] = static_cast<float>(info.voxel_counts[axis]) / size[axis];
  return total();
}

VoxelPlace place_of_voxel(VoxelPlace counts, std::size_t voxel) {
  const auto index = static_cast<std::uint32_t>(voxel);
  return {index % counts.x, index / counts.x % counts.y, index / counts.x / counts.y};
}

Box box_of_voxels(const IndexInfo& info, VoxelPlace first, VoxelPlace end) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = info.bounds.min[axis] + static_cast<double>(first[axis]) / info.voxels_per_unit[axis];
    box.max[axis] = info.bounds.min[axis] + static_cast<double>(end[axis]) / info.voxels_per_unit[axis];
  }
  return box.grown(info.margin / 4);
}

}  // namespace partita
