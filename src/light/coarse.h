// Lighting fewer luxels than a surface has, for a quick look.
#pragma once

#include <span>

#include "light/scene.h"

namespace partita::lighting {

/// Each of its luxels stands in the middle of up to `coarseness` by `coarseness` of the others. So few lie beyond the
/// surface's edge, where a sample costs the most.
LuxelGrid coarsened(const LuxelGrid& grid, std::uint32_t coarseness);

std::vector<Rgb> enlarged(std::span<const Rgb> luxels, const LuxelGrid& coarse, const LuxelGrid& fine);

}  // namespace partita::lighting
