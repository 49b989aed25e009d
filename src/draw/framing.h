// Fitting a model into the picture.
#pragma once

#include "draw/polygons.h"

namespace partita::draw {

/// Puts the eye on the side `toward_eye`, which is not straight up or down, as near as it can be with all of the model
/// in view. `camera` has a field of view; a target that it has is kept. `aspect` is width over height.
[[nodiscard]] Camera framed(const Polygons& model, Camera camera, Vec3 toward_eye, double aspect);

/// The field of view, up to `widest`, that just holds the box from the camera's eye and target.
[[nodiscard]] double field_of_view_for(const Box& box, Camera camera, double aspect, double widest);

}  // namespace partita::draw
