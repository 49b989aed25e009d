// The box round a fragment, as the runtime's queries find it.
#pragma once

#include "../../runtime/src/contact.h"
#include "partita/runtime/tree_view.h"

namespace partita {

/// In local coordinates.
inline Boxf box_of(const TreeView& tree, const Fragment& fragment) {
  return detail::box_round(tree.vertices_of(fragment));
}

}  // namespace partita
