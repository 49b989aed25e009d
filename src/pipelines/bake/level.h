// What a bake makes of a map or a mesh, before it is divided into clusters and written. All is in glTF's axes and
// units.
#pragma once

#include <optional>

#include "formats/gltf/glb_scene.h"
#include "partita/bake.h"
#include "partita/tree.h"

namespace partita::baking {

/// From the input's coordinates to glTF's.
struct Axes {
  double scale = 1;
  bool z_is_up = false;

  /// Subtracting from 0 gives no -0.
  template <class T>
  [[nodiscard]] Vector3<T> direction(Vector3<T> v) const {
    return z_is_up ? Vector3<T>{v.x, v.z, 0 - v.y} : v;
  }
  [[nodiscard]] Vec3 point(Vec3 p) const { return direction(p) * scale; }
  /// Undoes `point`.
  [[nodiscard]] Vec3 source_of(Vec3 p) const { return (z_is_up ? Vec3{p.x, -p.z, p.y} : p) * (1 / scale); }
};

/// A convex space that stops nothing: a trigger, or some liquid.
struct Volume {
  Mesh shape;
  std::string contents;
};

/// The world, an entity or a door. Its meshes are of triangles, and lie where it stands.
struct ScenePart {
  /// With no mesh.
  GlbNode node;
  Mesh collision{};
  std::vector<Mesh> convex{};
  std::vector<Volume> volumes{};
};

struct Level {
  /// The world is first.
  std::vector<ScenePart> bodies;
  /// Triangles. Each one's object is a place in `bodies`.
  Mesh drawn;
  /// With materials and images, but no nodes.
  GlbScene scene;

  Tree tree;
  /// For each triangle of `drawn`, the face of `tree` that covers it.
  std::vector<std::uint32_t> tree_faces;
  /// For each corner of `drawn`, if the tree has lightmaps.
  std::vector<Vec2f> lightmap_coords;
  std::optional<Tree> collision_tree;

  /// What is known so far.
  BakeResult result;
};

struct Job {
  const std::filesystem::path& input;
  const BakeOptions& options;
  const Context& context;
  Axes axes;
  /// If false, only the trees are wanted.
  bool wants_scene = true;

  [[nodiscard]] bool wants(Colliders kind) const {
    return wants_scene && (options.colliders == kind || options.colliders == Colliders::kBoth);
  }
};

Level level_of_map(const Job& job);
Level level_of_mesh(const Job& job);

}  // namespace partita::baking
