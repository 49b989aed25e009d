// Evening out the light on the two sides of an edge.
#pragma once

#include <span>

#include "light/lightmap.h"

namespace partita::lighting {

/// Where two surfaces go on from each other, in a plane or in smooth shading, moves the luxels along their edge until
/// bilinear filtering gives the same on both sides, to within `tolerance`. Those beyond their surface move the most.
/// A surface with `most_layers` gets no more.
void stitch_seams(const Scene& scene, float tolerance, std::size_t most_layers, std::span<Lightmap> lightmaps);

}  // namespace partita::lighting
