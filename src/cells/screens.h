// The walls that a ray from each voxel is most likely to meet.
#pragma once

#include <vector>

#include "partita/context.h"
#include "partita/runtime/tree_view.h"

namespace partita {

struct VoxelScreens {
  std::vector<Screens> all;
  std::vector<std::uint16_t> of_voxel;
};

/// The tree must have clearings. Both lists are empty if no screen was found.
VoxelScreens choose_screens(const TreeView& tree, const Context& context);

}  // namespace partita
