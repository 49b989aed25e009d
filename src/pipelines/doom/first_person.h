// A map as its player sees it.
#pragma once

#include <set>

#include "formats/doom/art.h"
#include "formats/doom/node_tree.h"
#include "partita/image.h"
#include "partita/runtime/math.h"

namespace partita::doom {

struct Viewer {
  Vec2 at;
  double height = 0;
  /// Of length 1.
  Vec2 ahead;
};

/// Fills `image`, whose size is set. Gives the names of the textures and flats in view that `art` lacks.
std::set<std::string_view> draw_first_person(const Map& map, const NodeTree& tree, Art& art, const Viewer& viewer,
                                             Image& image);

}  // namespace partita::doom
