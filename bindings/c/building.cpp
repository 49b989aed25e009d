// Trees from arrays and from files, and what can be added to one.
#include <cstring>
#include <numeric>

#include "base/paths.h"
#include "boundary.h"
#include "partita/query_index.h"
#include "partita/source.h"

using namespace partita;
using namespace partita::c;

namespace {

static_assert(are_numbered_as<TreeKind::kNode, TreeKind::kSolidNode, TreeKind::kLeaf, TreeKind::kSolidLeaf>(
    PARTITA_TREE_NODE, PARTITA_TREE_SOLID_NODE, PARTITA_TREE_LEAF, PARTITA_TREE_SOLID_LEAF));
static_assert(
    are_numbered_as<Strategy::kTuned, Strategy::kFirst, Strategy::kFewest, Strategy::kScore, Strategy::kOptimal>(
        PARTITA_STRATEGY_TUNED, PARTITA_STRATEGY_FIRST, PARTITA_STRATEGY_FEWEST, PARTITA_STRATEGY_SCORE,
        PARTITA_STRATEGY_OPTIMAL));
static_assert(are_numbered_as<BoundsKind::kBox, BoundsKind::kSphere, BoundsKind::kOmitted>(PARTITA_BOUNDS_BOX,
                                                                                           PARTITA_BOUNDS_SPHERE,
                                                                                           PARTITA_BOUNDS_NONE));
static_assert(are_numbered_as<AlphaMode::kUnstated, AlphaMode::kOpaque, AlphaMode::kMask, AlphaMode::kBlend>(
    PARTITA_ALPHA_UNSTATED, PARTITA_ALPHA_OPAQUE, PARTITA_ALPHA_MASK, PARTITA_ALPHA_BLEND));

PartitaStatus read_options(const PartitaBuildOptions* options, BuildOptions& result) {
  PARTITA_REQUIRE_SEAL(options);
  if (options == nullptr) return PARTITA_OK;
  PARTITA_REQUIRE(options->kind <= PARTITA_TREE_SOLID_LEAF, "`kind` is no PARTITA_TREE_ constant");
  PARTITA_REQUIRE(options->strategy <= PARTITA_STRATEGY_OPTIMAL, "`strategy` is no PARTITA_STRATEGY_ constant");
  PARTITA_REQUIRE(options->bounds <= PARTITA_BOUNDS_NONE, "`bounds` is no PARTITA_BOUNDS_ constant");
  PARTITA_REQUIRE_ARRAY(options->separators, options->separator_count);
  PARTITA_REQUIRE_ARRAY(options->passable_objects, options->passable_object_count);
  result = {.kind = static_cast<TreeKind>(options->kind),
            .strategy = static_cast<Strategy>(options->strategy),
            .weights = {options->balance_weight, options->cut_weight, options->coplanar_weight},
            .max_candidates = options->max_candidates,
            .separate_objects = options->separate_objects,
            .one_face_per_node = options->one_face_per_node,
            .outward_leaves = options->outward_leaves,
            .splitter_to_convex_side = options->splitter_to_convex_side,
            .solid_doors = options->solid_doors,
            .triangulate = options->triangulate,
            .bounds = static_cast<BoundsKind>(options->bounds)};
  for (const PartitaPlane& plane : std::span(options->separators, options->separator_count))
    result.separators.push_back(from_c(plane));
  for (const char* name : std::span(options->passable_objects, options->passable_object_count))
    result.passable_objects.push_back(string_of(name));
  return PARTITA_OK;
}

template <class Value>
Value vertex_value(const PartitaMesh& mesh, const void* values, std::size_t vertex) {
  Value value;
  const std::size_t stride = mesh.vertex_stride == 0 ? sizeof value : mesh.vertex_stride;
  std::memcpy(static_cast<void*>(&value), static_cast<const char*>(values) + vertex * stride, sizeof value);
  return value;
}

template <class Value>
void copy_to_corners(const PartitaMesh& mesh, const float* values, const Mesh& result, std::vector<Value>& corners) {
  if (values == nullptr) return;
  corners.reserve(result.corners.size());
  // A bad index is left for `validate` to name.
  for (const std::uint32_t vertex : result.corners)
    corners.push_back(vertex < mesh.vertex_count ? vertex_value<Value>(mesh, values, vertex) : Value{});
}

PartitaStatus read_faces(const PartitaMesh& mesh, Mesh& result) {
  const std::size_t corners = mesh.indices == nullptr ? mesh.vertex_count : mesh.index_count;
  PARTITA_REQUIRE(std::max(corners, mesh.vertex_count) < kNone, "the mesh has 2^32 vertices or indices, or more");
  result.corners.resize(corners);
  if (mesh.indices == nullptr) {
    std::iota(result.corners.begin(), result.corners.end(), 0U);
  } else {
    std::copy_n(mesh.indices, corners, result.corners.begin());
  }
  std::uint64_t used = 0;
  const std::size_t faces = mesh.face_sizes == nullptr ? corners / 3 : mesh.face_count;
  for (std::size_t face = 0; face < faces && used <= corners; ++face) {
    used += mesh.face_sizes == nullptr ? 3 : mesh.face_sizes[face];
    result.face_starts.push_back(static_cast<std::uint32_t>(used));
  }
  PARTITA_REQUIRE(used == corners, "the faces must use up the indices exactly: 3 each, or as `face_sizes` says");
  if (mesh.face_materials != nullptr) result.face_materials.assign(mesh.face_materials, mesh.face_materials + faces);
  if (mesh.face_objects != nullptr) result.face_objects.assign(mesh.face_objects, mesh.face_objects + faces);
  return PARTITA_OK;
}

/// `read(Source&)` gives the input.
template <class Read>
PartitaStatus build(const PartitaBuildOptions* options, const PartitaContext* context, PartitaTree** tree, Read read) {
  return give_tree(tree, [&](Tree& result) -> PartitaStatus {
    PARTITA_REQUIRE_SEAL(context);
    BuildOptions chosen;
    PARTITA_TRY(read_options(options, chosen));
    Source source;
    PARTITA_TRY(read(source));
    result = tree_of(source, chosen, from_c(context));
    return PARTITA_OK;
  });
}

}  // namespace

PartitaStatus partita::c::read_arrays(const PartitaMesh* mesh, Mesh& result) {
  PARTITA_REQUIRE_POINTER(mesh);
  PARTITA_REQUIRE_SEAL(mesh);
  PARTITA_REQUIRE((mesh->positions == nullptr) != (mesh->positions_as_doubles == nullptr) || mesh->vertex_count == 0,
                  "give one of `positions` and `positions_as_doubles`");
  PARTITA_REQUIRE(mesh->vertex_stride == 0 || mesh->vertex_stride >= (mesh->positions == nullptr ? 24U : 12U),
                  "`vertex_stride` is in bytes, and is less than a position");
  PARTITA_REQUIRE_ARRAY(mesh->indices, mesh->index_count);
  PARTITA_REQUIRE_ARRAY(mesh->materials, mesh->material_count);
  PARTITA_REQUIRE_ARRAY(mesh->object_names, mesh->object_count);
  PARTITA_TRY(read_faces(*mesh, result));

  result.positions.resize(mesh->vertex_count);
  for (std::size_t i = 0; i < mesh->vertex_count; ++i) {
    result.positions[i] = mesh->positions == nullptr ? vertex_value<Vec3>(*mesh, mesh->positions_as_doubles, i)
                                                     : vertex_value<Vec3f>(*mesh, mesh->positions, i).as<double>();
  }
  copy_to_corners(*mesh, mesh->normals, result, result.normals);
  copy_to_corners(*mesh, mesh->texcoords, result, result.texcoords);
  copy_to_corners(*mesh, mesh->colors, result, result.colors);
  for (const PartitaMaterial& material : std::span(mesh->materials, mesh->material_count)) {
    PARTITA_REQUIRE(material.alpha_mode <= PARTITA_ALPHA_BLEND, "`alpha_mode` is no PARTITA_ALPHA_ constant");
    PARTITA_REQUIRE(std::isfinite(material.alpha_cutoff), "`alpha_cutoff` is not finite");
    result.materials.push_back({string_of(material.name),
                                {material.color[0], material.color[1], material.color[2], material.color[3]},
                                {material.emissive[0], material.emissive[1], material.emissive[2]},
                                string_of(material.texture),
                                material.double_sided,
                                static_cast<AlphaMode>(material.alpha_mode),
                                material.alpha_cutoff});
  }
  for (const char* name : std::span(mesh->object_names, mesh->object_count)) result.objects.push_back(string_of(name));
  return PARTITA_OK;
}

PartitaBuildOptions partita_default_build_options() {
  const BuildOptions defaults;
  auto options = sealed<PartitaBuildOptions>();
  options.max_candidates = defaults.max_candidates;
  options.balance_weight = defaults.weights.balance;
  options.cut_weight = defaults.weights.cuts;
  options.coplanar_weight = defaults.weights.coplanar;
  return options;
}

PartitaMesh partita_default_mesh() { return sealed<PartitaMesh>(); }

PartitaStatus partita_build_mesh(const PartitaMesh* mesh, const PartitaBuildOptions* options,
                                 const PartitaContext* context, PartitaTree** tree) {
  return build(options, context, tree,
               [&](Source& source) { return read_arrays(mesh, std::get<Mesh>(source.content)); });
}

PartitaStatus partita_build_walls(const PartitaWall* walls, size_t count, const PartitaBuildOptions* options,
                                  const PartitaContext* context, PartitaTree** tree) {
  return build(options, context, tree, [&](Source& source) -> PartitaStatus {
    PARTITA_REQUIRE_ARRAY(walls, count);
    auto& all = source.content.emplace<std::vector<Wall>>();
    for (const PartitaWall& wall : std::span(walls, count))
      all.push_back({{wall.x1, wall.y1}, {wall.x2, wall.y2}, string_of(wall.name)});
    return PARTITA_OK;
  });
}

PartitaStatus partita_build_file(const char* path, const PartitaBuildOptions* options, const PartitaContext* context,
                                 PartitaTree** tree) {
  return build(options, context, tree, [&](Source& source) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(path);
    source = read_source(from_utf8(path), from_c(context));
    return PARTITA_OK;
  });
}

PartitaStatus partita_with_query_index(const PartitaTree* tree, const PartitaContext* context, PartitaTree** result) {
  return give_tree(result, [&](Tree& made) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(tree);
    PARTITA_REQUIRE_SEAL(context);
    made = with_query_index(tree->main, from_c(context));
    return PARTITA_OK;
  });
}

PartitaStatus partita_with_collision_tree(const PartitaTree* tree, const PartitaTree* collision, PartitaTree** result) {
  return give_tree(result, [&](Tree& made) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(tree);
    PARTITA_REQUIRE_POINTER(collision);
    PARTITA_REQUIRE(tree->main.info.dimensions == collision->main.info.dimensions, "one tree is 2D and the other 3D");
    made = with_collision_tree(tree->main, collision->main);
    return PARTITA_OK;
  });
}

PartitaStatus partita_collision_tree(const PartitaTree* tree, PartitaTree** result) {
  return give_tree(result, [&](Tree& made) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(tree);
    made = tree->for_bodies;
    return PARTITA_OK;
  });
}
