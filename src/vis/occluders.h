// Which fragments of a tree stop sight, and the flat patches that they make up.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "geom/corners.h"
#include "partita/runtime/tree_view.h"

namespace partita {

/// A flag for each fragment. Throws `Error` if a name in `see_through` is that of no material and no object.
std::vector<bool> opaque_fragments(const TreeView& tree, std::span<const std::string> see_through);

/// In local coordinates. A wall of a 2D tree becomes an upright rectangle.
Corners polygon_of(const TreeView& tree, const Fragment& fragment);

/// Faces this close to one plane are taken to lie on it. Coordinates of seven digits stray by under half of it.
inline double flatness_of(const TreeView& tree) { return 64 * tree.info.step; }

/// A convex outline round opaque fragments of one plane, which fill much of it.
struct FlatPatch {
  Plane plane;
  Corners corners;
  double area = 0;  ///< Of the fragments.
};

/// At most `most`, the largest first. Call it inside `with_threads`.
std::vector<FlatPatch> largest_patches(const TreeView& tree, const std::vector<bool>& opaque, std::size_t most);

/// By its material, or the colours of its corners.
bool is_see_through(const TreeView& tree, const Fragment& fragment);

}  // namespace partita
