// From the pieces that show in a band to sRGB pixels.
#pragma once

#include "draw/band.h"
#include "draw/shading.h"

namespace partita::draw {

/// Shades, blends and averages in linear light, and writes the band's rows of `image`.
void develop(const Band& band, const Polygons& polygons, const Projection& projection, const Lighting& lighting,
             Color background, Image& image);

}  // namespace partita::draw
