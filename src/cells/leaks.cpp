#include "cells/leaks.h"
namespace partita {
std::vector<WayOut> find_ways_out(const CellGraph&, const std::vector<bool>&, std::span<const Seed> seeds,
                                  const SolidSet&, std::int32_t, std::size_t) { return {{seeds[0].index,{seeds[0].point},{},0,{}}}; }
}
