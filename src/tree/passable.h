// Objects that a solid leaf tree draws, but that bound no solid: doors, windows, lifts.
#pragma once

#include <vector>

#include "partita/build.h"

namespace partita {

/// A flag for each of the mesh's objects, or none at all. Throws `Error` if the options name an object that it lacks.
[[nodiscard]] std::vector<bool> passable_objects(const Mesh& mesh, const BuildOptions& options);

[[nodiscard]] inline bool is_passable(const Mesh& mesh, const std::vector<bool>& passable, std::size_t face) {
  return !passable.empty() && mesh.face_objects[face] != kNone && passable[mesh.face_objects[face]];
}

}  // namespace partita
