// A map, made ready to compile: exact brushes sorted into models, the look of each face, and the level's entities.
#pragma once

#include <filesystem>
#include <vector>

#include "formats/quake/map.h"
#include "partita/quake.h"
#include "pipelines/quake/contents.h"
#include "pipelines/quake/scale.h"

namespace partita::quake {

/// Faces can be merged only if they look the same.
struct Look {
  static constexpr std::uint32_t kUnlit = 1;

  /// Its texture is a place in `Scene::textures`.
  BspTexinfo texinfo;
  /// A place in `Scene::key_sets`.
  std::uint32_t keys = 0;
};

/// Of two faces in one place, the later brush's shows.
struct Model {
  std::vector<Polytope> solids;
  std::vector<BrushKind> kinds;
  std::vector<std::uint32_t> lines;
  /// The game turns it about the origin, so its bounds must allow for that.
  bool rotates = false;
  /// It is drawn, and its solids are where the map has them.
  bool may_pass_for_wall = true;
};

/// An entity that keeps the space around it from being filled.
struct Occupant {
  Vec3 origin;           ///< In grid steps.
  std::uint32_t entity;  ///< A place in `Scene::entities`.
};

struct Scene {
  static constexpr std::uint32_t kMostSides = 8192;

  /// The text of entities must suit Quake's engines, unless it is for a bake.
  enum class Use { kLevel, kBake };

  /// Warns of brushes that it leaves out. Throws `Error`; `path` is only for messages.
  Scene(const std::filesystem::path& path, const Map& map, const QbspOptions& options, const Context& context,
        Use use = Use::kLevel);

  Scale scale;
  /// The world is first.
  std::vector<Model> models;
  std::vector<Entity> entities;
  std::vector<Occupant> occupants;

  /// For the `face` of each polygon of the solids: a place in `looks`, or kNone if it is not drawn. A hint brush's
  /// faces have a look only if they are to split space.
  std::vector<std::uint32_t> look_of_face;
  Buffer<Look> looks;
  std::vector<std::string> textures;
  /// The keys that matter to light. The first set is empty.
  std::vector<std::vector<KeyValue>> key_sets;

  std::vector<Arena> storage;
};

}  // namespace partita::quake
