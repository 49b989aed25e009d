// A map's entities as nodes.
#pragma once

#include "formats/quake/map.h"
#include "pipelines/bake/level.h"

namespace partita::baking {

/// Named for its class and `number`, with its keys, at its origin.
GlbNode node_of(const quake::Entity& entity, std::size_t number, const Axes& axes);

/// Turns a node's -z to where a point entity faces, and its y to the entity's up.
std::array<double, 4> rotation_of(const quake::Entity& entity, const Axes& axes);

}  // namespace partita::baking
