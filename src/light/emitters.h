// Glowing surfaces, as lamps.
#pragma once

#include <span>

#include "light/scene.h"

namespace partita::lighting {

/// `glows` has for each surface the light that it gives a face pressed against it. There are a few hundred lamps for
/// all that glows, or one for each side of each small thing, and none closer together than `least_spacing`.
void add_emitters(std::span<const Rgb> glows, double least_spacing, Scene& scene);

}  // namespace partita::lighting
