// Choosing what a camera leaves out.
#pragma once

#include "draw/polygons.h"

namespace partita::draw {

/// `aspect` is width over height. Throws `Error` for a camera that cannot take a picture.
[[nodiscard]] Camera complete_camera(const Polygons& polygons, const Camera& given, double aspect,
                                     bool may_go_inside = true);

}  // namespace partita::draw
