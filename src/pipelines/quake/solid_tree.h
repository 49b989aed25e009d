// A solid leaf tree of a compiled level's faces.
//
// Those are seldom closed: compilers leave hairline gaps, and drop faces that are never drawn. So the level's own tree
// says which leaves are solid, and one that reaches into open space at all is empty.
#pragma once

#include <filesystem>

#include "partita/build.h"

namespace partita::quake {

/// `mesh` is the level's, from `level_mesh` or `level_scene`. Only the world is solid; other models are passable.
Tree solid_leaf_tree(const std::filesystem::path& level, Mesh mesh, BuildOptions options, const Context& context);

}  // namespace partita::quake
