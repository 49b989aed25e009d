// A map's textures as materials.
#pragma once

#include <map>

#include "pipelines/bake/level.h"
#include "pipelines/quake/scene.h"

namespace partita::baking {

class MapMaterials {
 public:
  explicit MapMaterials(const quake::Scene& scene) : scene_(scene) {}

  /// The number of the material for a look's texture, on an entity of that alpha.
  std::uint32_t number_of(std::uint32_t look, float alpha);

  /// Reads the textures of all that have a number, into `out`. Returns each as a plain colour, for the tree.
  std::vector<Material> load(const Job& job, const quake::Entity& world, GlbScene& out);

  /// After `load`. `point` is in the model's units and axes.
  [[nodiscard]] Vec2f texcoord(std::uint32_t look, Vec3 point) const;

 private:
  const quake::Scene& scene_;
  /// By texture and alpha.
  std::map<std::pair<std::uint32_t, float>, std::uint32_t> numbers_;
  /// For each of the scene's textures.
  std::vector<Vec2> sizes_;
};

}  // namespace partita::baking
