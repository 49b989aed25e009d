// A map or a mesh, made ready for any engine: a GLB to draw and collide with, and a .pbsp to cull by (docs/bake.md).
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "partita/context.h"
#include "partita/lightmaps.h"
#include "partita/vis_options.h"

namespace partita {

/// Which shapes the GLB holds for a physics engine.
enum class Colliders : std::uint8_t { kBoth, kMesh, kConvex, kOmitted };

struct BakeOptions {
  /// The input's lengths are divided by this. 0 means 32 for a map and 1 for a mesh.
  double units_per_metre = 0;
  /// Whether the input's x, y, z are turned into x, z, -y. Unless given, a map's are and a mesh's are not.
  std::optional<bool> z_is_up{};

  /// Keeps a map's outside, and the faces of a mesh that are buried in closed shells.
  bool keep_hidden = false;
  Colliders colliders = Colliders::kBoth;
  /// A mesh's convex colliders are refined until they are exact or this many. Each closed shell has at least one.
  /// 0 means 1,024, and as many more as keep those of a closed room within 10 cm of its walls.
  std::uint32_t max_convex = 0;
  /// The most nodes that the still faces are divided among. 0 chooses by their number.
  std::uint32_t max_clusters = 0;

  /// If false, the tree has no PVS and no areas.
  bool visibility = true;
  /// A `max_cells` of 0 means 1,024 if the cells are leaves, and merges none if they come from occluders.
  /// A `cell_budget` of 0 chooses by the number of faces.
  VisOptions vis{.cell_budget = 0};
  /// Whether the trees pass through `with_query_index`.
  bool query_index = true;
  /// If given, both files get lightmaps. Its lengths and directions are those of the output, where y is up.
  std::optional<LightmapOptions> light{};

  /// Searched for a map's WADs, before the usual places.
  std::vector<std::filesystem::path> wad_folders{};
  /// A palette.lmp, or a .pak that holds one. If empty, the folders above the map are searched.
  std::filesystem::path palette{};
};

struct BakeResult {
  /// The .pbsp that was written.
  std::filesystem::path tree_file;
  bool wrote_scene = false;
  /// A map's entities can reach the outside, which is therefore kept.
  bool leaks = false;
  bool has_collision_tree = false;
  bool has_query_index = false;
  std::uint32_t input_faces = 0;
  /// Those that are drawn.
  std::uint32_t triangles = 0;
  std::uint32_t materials = 0;
  std::uint32_t clusters = 0;
  std::uint32_t entities = 0;
  std::uint32_t convex_colliders = 0;
  /// In metres: about how far a mesh's convex colliders stand off its surface, at most.
  double convex_error = 0;
  std::uint32_t collision_triangles = 0;
  std::uint32_t areas = 0;
  std::uint32_t doors = 0;
  /// Its width is 0 if there is none.
  LightmapInfo atlas{};
  double read_seconds = 0;
  double write_seconds = 0;
};

/// `input` is a .map, or a file that `read_mesh` reads. If `output` is a .glb, a .pbsp of the same name is written
/// beside it; if it is a .pbsp, that alone is written. Throws `Error`, and then leaves old files whole.
BakeResult bake(const std::filesystem::path& input, const std::filesystem::path& output,
                const BakeOptions& options = {}, const Context& context = {});

}  // namespace partita
