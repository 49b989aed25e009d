// Finding a plane that passes between objects.
#pragma once

#include <optional>
#include <span>

#include "geom/classify.h"

namespace partita {

/// A plane through the middle of a gap, with whole objects on both sides. Axis planes are preferred, and then the most
/// even division. `face_objects` gives each input face's object.
[[nodiscard]] std::optional<GridPlane> find_object_gap(PolygonList parts, std::span<const std::uint32_t> face_objects);

}  // namespace partita
