// A finished tree, turned and scaled.
#pragma once

#include "pipelines/bake/level.h"

namespace partita::baking {

/// The tree must have no attributes, visibility or index.
Tree in_axes(const Tree& tree, const Axes& axes);

}  // namespace partita::baking
