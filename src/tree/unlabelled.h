// A solid leaf tree for a caller that knows what is solid.
#pragma once

#include "partita/build.h"

namespace partita {

/// As `build_tree`, but the mesh need not be closed, and no leaf is marked solid.
[[nodiscard]] Tree build_unlabelled_tree(const Mesh& mesh, const BuildOptions& options, const Context& context);

}  // namespace partita
