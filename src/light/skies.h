// Wide lights, as many suns that share one's colour.
#pragma once

#include <vector>

#include "light/scene.h"

namespace partita::lighting {

/// Spread evenly over a disc of `radius` radians round the sun's direction.
void add_wide_sun(Sun sun, double radius, std::uint32_t count, std::vector<Sun>& suns);

/// About `count`, over the half of the sky round the sun's direction. They stand on rings of even height and number, so
/// the top of the dome is brighter than its rim.
void add_dome(Sun sun, std::uint32_t count, std::vector<Sun>& suns);

}  // namespace partita::lighting
