// Drops most hidden facets cheaply, before the rest are trimmed.
//
// A coarse depth buffer suggests which facets hide the others. It decides nothing: a facet goes only when those are
// shown to cover all of it.
#pragma once

#include "base/progress.h"
#include "draw/vector/facets.h"

namespace partita::draw {

/// Keeps every facet of which any part can be seen, and a few more, sorted by their places on the page.
void drop_hidden(Facets& facets, Progress& progress);

}  // namespace partita::draw
