// What a body of any size collides with in a map's world.
#pragma once

#include "cells/interior.h"
#include "partita/tree.h"
#include "pipelines/quake/scene.h"

namespace partita::quake {

std::vector<Polytope> colliding_solids(const Model& model);

/// The faces of doors and other models, where they stand. They enclose no solid.
struct ModelSurfaces {
  struct Face {
    const Polygon* polygon;
    std::uint32_t object;
    bool is_passable;
  };

  std::vector<Face> faces{};
  /// Their names. The world is first.
  std::vector<std::string> objects{};
};

/// A solid leaf tree, in the map's units and axes, of the brushes that collide: clip brushes too, but no liquid. Its
/// fragments are the whole surface of their union. If there is an `interior`, all that is outside it is solid.
Tree collision_tree(const Scene& scene, const Interior* interior, const Context& context,
                    const ModelSurfaces& models = {});

}  // namespace partita::quake
