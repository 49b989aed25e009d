#include <fmt/format.h>

#include <cmath>

#include "base/naming_the_file.h"
#include "base/parallel.h"
#include "base/paths.h"
#include "base/stopwatch.h"
#include "partita/error.h"
#include "partita/image.h"
#include "partita/mesh_files.h"
#include "partita/query_index.h"
#include "partita/runtime/lightmap.h"
#include "partita/tree_files.h"
#include "partita/visibility.h"
#include "pipelines/bake/mesh_light.h"
#include "pipelines/bake/scene_nodes.h"
#include "vis/tree_portals.h"
#include "vis/unpruned.h"

namespace partita {
namespace baking {
namespace {

namespace fs = std::filesystem;

constexpr double kMapUnitsPerMetre = 32;
constexpr std::uint32_t kUsualCells = 1024;
/// A mesh's leaves are worth their time only as rooms and corridors, of which few can be seen at once.
constexpr std::size_t kMostSeenInRooms = 100;
/// Flow takes longest in open air, and a small model has too little to hide to repay it.
constexpr std::uint32_t kTrianglesInTile = 64;
constexpr std::uint32_t kFewestTiles = 128;
/// Each cluster costs a draw call for each of its materials.
constexpr std::uint32_t kTrianglesInCluster = 512;
constexpr std::uint32_t kMostUsualClusters = 128;

bool is_map_file(const fs::path& path) { return extension_of(path) == ".map"; }

void check_request(const fs::path& input, const fs::path& output, const BakeOptions& options) {
  if (!is_map_file(input) && !is_readable_mesh(input))
    throw Error(input, "", "only a map or a mesh can be compiled; use .map, .obj, .stl, .ply, .off, .gltf or .glb");
  if (extension_of(output) != ".glb" && !is_tree_file(output))
    throw Error(output, "", "the extension is unknown; use .glb or .pbsp");
  if (std::error_code error; fs::equivalent(input, output, error))
    throw Error(output, "", "it is the input; give the output another name");
  if (options.units_per_metre != 0 && !(options.units_per_metre >= 1e-6 && options.units_per_metre <= 1e6))
    throw Error(fmt::format("there must be from 1e-6 to 1e6 units in a metre, not {}", options.units_per_metre));
  if (options.light) check_options(*options.light, is_map_file(input));
}

Axes axes_for(const fs::path& input, const BakeOptions& options) {
  const double usual = is_map_file(input) ? kMapUnitsPerMetre : 1;
  return {1 / (options.units_per_metre == 0 ? usual : options.units_per_metre),
          options.z_is_up.value_or(is_map_file(input))};
}

bool has_open_leaves(const Tree& tree, const Context& context) {
  const Box box = tree.info.box.as<double>();
  return mean_sight(portals_between_leaves(tree, box.grown(length(box.size()))), context) > kMostSeenInRooms;
}

void add_visibility(Level& level, const Job& job) {
  VisOptions vis = job.options.vis;
  if (vis.cells == VisCells::kAuto && !is_map_file(job.input) && cells_for(level.tree, {}) == VisCells::kLeaves &&
      has_open_leaves(level.tree, job.context))
    vis.cells = VisCells::kOccluders;
  // In a map, a structural brush stops sight whatever its texture.
  const auto empty_leaves = std::ranges::count(level.tree.leaves, false, &Leaf::solid);
  if (vis.cells == VisCells::kAuto && is_map_file(job.input) && vis.see_through.empty() &&
      empty_leaves <= kMostLeafCells)
    vis.cells = VisCells::kLeaves;
  if (vis.cell_budget == 0) {
    const auto wanted = static_cast<std::uint32_t>(level.drawn.face_count() / kTrianglesInTile);
    vis.cell_budget = std::clamp(wanted, kFewestTiles, VisOptions{}.cell_budget);
  }
  // Occluders have a budget of their own.
  if (vis.max_cells == 0 && cells_for(level.tree, vis) == VisCells::kLeaves) vis.max_cells = kUsualCells;
  level.tree = with_visibility(level.tree, vis, {}, job.context);

  ClusterOptions clusters{job.options.max_clusters, std::vector(level.tree.info.input_faces, true)};
  std::uint32_t still = 0;
  for (std::size_t face = 0; face < level.drawn.face_count(); ++face) {
    if (level.drawn.face_objects[face] != 0) continue;
    clusters.left_out[level.tree_faces[face]] = false;
    ++still;
  }
  if (clusters.count == 0) clusters.count = std::min(1 + still / kTrianglesInCluster, kMostUsualClusters);
  level.tree = with_clusters(level.tree, clusters, job.context);
}

void add_lightmaps(Level& level, const LightmapOptions& options, const Job& job) {
  const Mesh& drawn = level.drawn;
  PiecesToLight pieces{drawn, level.scene, level.tree_faces, level.tree.info.input_faces};
  for (const std::uint32_t body : drawn.face_objects) pieces.moves.push_back(body != 0);
  level.tree =
      holding(level.tree, is_map_file(job.input) ? map_lightmaps(pieces, options, job)
                                                 : mesh_lightmaps(pieces, level.tree.lights, options, job.context));
  const LightmapView& lightmaps = level.tree.lightmaps;
  if (lightmaps.empty()) return;
  const LightmapInfo& atlas = level.result.atlas = lightmaps.info[0];
  if (!job.wants_scene) return;
  for (std::size_t corner = 0; corner < drawn.corners.size(); ++corner) {
    level.lightmap_coords.push_back(
        lightmap_coords(lightmaps, level.tree_faces[corner / 3], drawn.positions[drawn.corners[corner]]));
  }
  GlbScene& scene = level.scene;
  for (GlbMaterial& material : scene.materials) {
    if (!material.is_unlit) material.lightmap = {static_cast<std::uint32_t>(scene.images.size()), atlas.brightest};
  }
  scene.images.push_back(
      {.bytes = encode_png({atlas.width, atlas.height, {lightmaps.luxels.begin(), lightmaps.luxels.end()}}),
       .filter = GlbImage::kAtlas});
}

void finish_trees(Level& level, const Job& job) {
  const auto indexed = [&](const Tree& tree) {
    return job.options.query_index ? with_query_index(tree, job.context) : tree;
  };
  if (job.options.light) add_lightmaps(level, *job.options.light, job);
  if (job.options.visibility) add_visibility(level, job);
  level.tree = indexed(level.tree);
  if (level.collision_tree) level.tree = with_collision_tree(level.tree, indexed(*level.collision_tree));
}

void count_parts(const Level& level, BakeResult& result) {
  const auto count = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  result.has_collision_tree = level.collision_tree.has_value();
  result.has_query_index = !level.tree.index.empty();
  result.triangles = count(level.drawn.face_count());
  result.materials = count(level.scene.materials.size());
  result.clusters = cluster_count(level.tree);
  result.areas = level.tree.visibility.area_count();
  result.doors = count(level.tree.visibility.doors.size());
  for (const ScenePart& body : level.bodies) {
    result.convex_colliders += count(body.convex.size());
    result.collision_triangles += count(body.collision.face_count());
  }
}

Level level_of(const Job& job) {
  return naming_the_file(job.input, [&] {
    Level level = is_map_file(job.input) ? level_of_map(job) : level_of_mesh(job);
    if (level.drawn.face_count() == 0) throw Error("it has no face to draw");
    finish_trees(level, job);
    return level;
  });
}

BakeResult bake_into(const fs::path& output, const Job& job) {
  const fs::path tree_path = job.wants_scene ? fs::path(output).replace_extension(".pbsp") : output;
  // A path that cannot be written costs no wait. The files are not held open, or an interrupt would leave them behind.
  for (const fs::path& path : {output, tree_path}) static_cast<void>(OutputFile(path));

  Level level = level_of(job);
  BakeResult result = level.result;
  count_parts(level, result);
  const Stopwatch writing;
  std::optional<OutputFile> scene_file;
  if (job.wants_scene) {
    add_nodes(level);
    write_glb_scene(output, level.scene, scene_file.emplace(output));
    scene_file->close();
  }
  OutputFile tree_file(tree_path);
  tree_file.write(pbsp_bytes(level.tree));
  // Both are whole on the disk before either replaces an old one.
  tree_file.commit();
  if (scene_file) scene_file->commit();
  result.tree_file = tree_path;
  result.wrote_scene = job.wants_scene;
  result.write_seconds = writing.seconds();
  return result;
}

}  // namespace
}  // namespace baking

BakeResult bake(const std::filesystem::path& input, const std::filesystem::path& output, const BakeOptions& options,
                const Context& context) {
  baking::check_request(input, output, options);
  const baking::Job job{input, options, context, baking::axes_for(input, options), !is_tree_file(output)};
  return with_threads(context, [&] { return baking::bake_into(output, job); });
}

}  // namespace partita
