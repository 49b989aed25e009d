// A mesh to a level: its shells, what they leave exposed, and a tree.
#include "base/naming_the_file.h"
#include "base/parallel.h"
#include "base/paths.h"
#include "base/progress.h"
#include "base/stopwatch.h"
#include "formats/gltf/unread.h"
#include "partita/build.h"
#include "partita/mesh_files.h"
#include "pipelines/bake/convex_parts.h"
#include "pipelines/bake/exposed.h"
#include "pipelines/bake/hard_surface.h"
#include "pipelines/bake/mesh_images.h"
#include "surface/triangles.h"
#include "tree/attributes.h"

namespace partita::baking {
namespace {

/// In grid steps, a millionth of the model or less: what six decimal places, or floats, leave of a T-junction.
constexpr std::int32_t kMeshWeld = 64;
/// In metres: no player notices a collider that stands off by less.
constexpr double kNearEnough = 0.005;
/// And one that stands off by less still lets a player through a doorway.
constexpr double kNearEnoughToPass = 0.1;
constexpr std::uint32_t kUsualConvex = 1024;

/// An old corner keeps its own values, so that faces which shared it still do.
Blend blend_for(const Polygon& original, Vec3 point) {
  for (std::size_t i = 0; i < original.size(); ++i) {
    const Vec3 apart = original.position(i) - point;
    if (dot(apart, apart) <= kMeshWeld * kMeshWeld) return Blend::only(original.label(i));
  }
  return blend_at(original, point);
}

/// glTF's own default is bare metal, which is black in a scene with nothing to reflect.
void give_every_face_a_material(Mesh& mesh) {
  mesh.face_materials.resize(mesh.face_count(), kNone);
  if (std::ranges::find(mesh.face_materials, kNone) == mesh.face_materials.end()) return;
  std::ranges::replace(mesh.face_materials, kNone, static_cast<std::uint32_t>(mesh.materials.size()));
  mesh.materials.push_back(mesh.colors.empty() ? Material{"default"} : Material{"default", Color()});
}

/// For a tree that was built with one more object, which took some of the mesh's faces.
Tree with_objects_of(const Mesh& mesh, const Tree& tree) {
  const auto storage = std::make_shared<std::pair<Tree, Buffer<FaceRecord>>>(tree, buffer_of(tree.faces));
  for (std::size_t face = 0; face < tree.faces.size(); ++face) storage->second[face].object = mesh.object_of(face);
  TreeView view = tree;  // NOLINT(cppcoreguidelines-slicing): `storage` keeps the rest.
  view.faces = storage->second;
  view.objects = tree.objects.first(mesh.objects.size());
  return {view, storage};
}

class MeshBaker {
 public:
  MeshBaker(const Job& job, const Mesh& mesh) : job_(job), mesh_(mesh), input_(snap_faces(mesh, {})) {}

  Level bake() {
    level_.scene = materials_of(mesh_, job_.input, job_.context);
    const Context named = warning_about(job_.input, job_.context);
    shells_ = find_shells(mesh_, input_, clarity_of_faces(mesh_, level_.scene.materials), named);
    warn_of_lost_solids(named);
    add_bodies();

    Progress progress(job_.context, "finding faces");
    const Context silent = progress.for_parts();
    parallel_in_order(4, [&](std::size_t task) {
      if (task == 0) add_trees(silent);
      if (task == 1) add_drawn();
      if (task == 2 && job_.wants(Colliders::kMesh)) add_collision_meshes();
      if (task == 3 && job_.wants(Colliders::kConvex)) add_convex();
      progress.advance(0.25);
    });
    return std::move(level_);
  }

 private:
  [[nodiscard]] Rounding rounding() const { return {input_.grid, kMeshWeld, 4.0 * kMeshWeld}; }

  [[nodiscard]] std::uint32_t body_of(std::uint32_t face) const {
    const std::uint32_t object = mesh_.object_of(face);
    return object == kNone ? 0 : body_of_object_[object];
  }

  void warn_of_lost_solids(const Context& context) const {
    const auto open = std::ranges::find_if(shells_, [](const Shell& shell) {
      return shell.door == kNone && shell.kind == Shell::Kind::kSheet && shell.clarity != Clarity::kClear;
    });
    if (open == shells_.end() || std::ranges::none_of(shells_, &Shell::bounds_solid)) return;
    context.warn("the shell of face " + std::to_string(open->parts[0]->face()) +
                 " bounds no solid, so no point is solid in the tree, even in a closed shell; all faces still stop "
                 "rays and bodies");
  }

  void add_bodies() {
    level_.bodies.push_back({{.name = "world", .translation = pivot_for(mesh_)}});
    body_of_object_.resize(mesh_.objects.size());
    std::vector<GridBox> boxes(1);
    for (const Shell& shell : shells_) {
      if (shell.door == kNone) continue;
      std::uint32_t& body = body_of_object_[shell.door];
      if (body == 0) {
        body = static_cast<std::uint32_t>(boxes.size());
        boxes.emplace_back();
        level_.bodies.push_back({{mesh_.objects[shell.door]}});
      }
      boxes[body].add(shell.box);
      level_.bodies[body].node.translation = input_.grid.to_world(boxes[body].as<double>().center());
    }
  }

  /// Doors and shells that are clear all over bound no solid in the main tree, so glass needs a collision tree.
  void add_trees(const Context& context) {
    const auto is_of_world = [](const Shell& shell) { return shell.door == kNone; };
    const auto is_open = [&](const Shell& shell) { return is_of_world(shell) && shell.kind == Shell::Kind::kSheet; };
    const auto is_wall = [&](const Shell& shell) { return is_of_world(shell) && shell.clarity != Clarity::kClear; };
    const auto is_glass = [&](const Shell& shell) { return is_of_world(shell) && shell.clarity == Clarity::kClear; };
    const bool is_closed = std::ranges::none_of(shells_, is_open);
    const bool has_solid_walls =
        std::ranges::any_of(shells_, is_wall) &&
        std::ranges::none_of(shells_, [&](const Shell& shell) { return is_wall(shell) && is_open(shell); });

    Mesh mesh = mesh_;
    // The images are in the GLB.
    for (std::size_t i = 0; i < mesh.materials.size(); ++i) {
      mesh.materials[i].texture.clear();
      mesh.materials[i].alpha_mode = level_.scene.materials[i].basis.alpha_mode;
    }
    BuildOptions options{.kind = has_solid_walls ? TreeKind::kSolidLeaf : TreeKind::kNode};
    if (has_solid_walls && std::ranges::any_of(shells_, is_glass)) {
      options.passable_objects = {"see-through"};
      mesh.face_objects.resize(mesh.face_count(), kNone);
      for (const Shell& shell : shells_) {
        for (const PolygonPart part : is_glass(shell) ? PolygonList(shell.parts) : PolygonList())
          mesh.face_objects[part->face()] = static_cast<std::uint32_t>(mesh.objects.size());
      }
      mesh.objects.push_back(options.passable_objects[0]);
    }
    level_.tree = build_tree(mesh, options, context);
    if (!options.passable_objects.empty()) level_.tree = with_objects_of(mesh_, level_.tree);
    if (options.passable_objects.empty() && (has_solid_walls || !is_closed)) return;
    const Mesh bare{.positions = mesh_.positions,
                    .corners = mesh_.corners,
                    .face_starts = mesh_.face_starts,
                    .normals = {},
                    .texcoords = {},
                    .colors = {},
                    .face_materials = {},
                    .face_objects = mesh_.face_objects,
                    .materials = {},
                    .objects = mesh_.objects};
    level_.collision_tree = build_tree(bare, {.kind = is_closed ? TreeKind::kSolidLeaf : TreeKind::kNode}, context);
  }

  [[nodiscard]] std::vector<std::vector<std::uint32_t>> by_body(const ExposedPieces& pieces) const {
    std::vector<std::vector<std::uint32_t>> lists(level_.bodies.size());
    for (std::uint32_t i = 0; i < pieces.polygons.size(); ++i) lists[body_of(pieces.polygons[i]->face())].push_back(i);
    return lists;
  }

  static std::vector<const Polygon*> polygons_at(const ExposedPieces& pieces, std::span<const std::uint32_t> list) {
    std::vector<const Polygon*> polygons;
    for (const std::uint32_t i : list) polygons.push_back(pieces.polygons[i]);
    return polygons;
  }

  void add_triangle(const Polygon& original, const SurfaceTriangle& triangle, const Surface& surface) {
    Mesh& drawn = level_.drawn;
    const bool has_attributes = !mesh_.normals.empty() || !mesh_.texcoords.empty() || !mesh_.colors.empty();
    for (const std::uint32_t point : triangle.points) {
      drawn.corners.push_back(static_cast<std::uint32_t>(drawn.positions.size() - surface.points.size() + point));
      if (!has_attributes) continue;
      const Blend blend = blend_for(original, surface.points[point]);
      if (!mesh_.normals.empty()) drawn.normals.push_back(blend.of(mesh_.normals));
      if (!mesh_.texcoords.empty()) drawn.texcoords.push_back(blend.of(mesh_.texcoords));
      if (!mesh_.colors.empty()) drawn.colors.push_back(blend.of(mesh_.colors));
    }
    drawn.end_face();
    drawn.face_materials.push_back(mesh_.face_materials[original.face()]);
    drawn.face_objects.push_back(body_of(original.face()));
    level_.tree_faces.push_back(original.face());
  }

  void add_drawn() {
    const std::span<const Shell> hiding = job_.options.keep_hidden ? std::span<const Shell>() : shells_;
    const ExposedPieces pieces = exposed_pieces(input_, hiding, ExposedTo::kSight, kMeshWeld);
    for (const std::vector<std::uint32_t>& list : by_body(pieces)) {
      const Surface surface = stitch(polygons_at(pieces, list), kMeshWeld, kMostCorners);
      for (const Vec3 point : surface.points) level_.drawn.positions.push_back(input_.grid.to_world(point));
      for (const SurfaceTriangle& triangle : triangles_of(surface, kMeshWeld))
        add_triangle(*input_.parts[pieces.places[list[triangle.source]]].shape(), triangle, surface);
    }
  }

  void add_collision_meshes() {
    const ExposedPieces pieces = exposed_pieces(input_, shells_, ExposedTo::kTouch, kMeshWeld);
    for (std::size_t body = 0; const std::vector<std::uint32_t>& list : by_body(pieces))
      level_.bodies[body++].collision = hard_surface(polygons_at(pieces, list), rounding());
  }

  void add_convex() {
    const double step = input_.grid.step();
    const double tolerance = std::clamp(kNearEnough / step, 1.0 * kMeshWeld, kGridLimit / 256.0);
    const ConvexLimits usual{kUsualConvex, tolerance, std::max(kNearEnoughToPass / step, tolerance)};
    const std::uint32_t given = job_.options.max_convex;
    const ConvexParts parts =
        convex_parts(shells_, input_.grid, given == 0 ? usual : ConvexLimits{given, tolerance, Box::kFar});
    level_.result.convex_error = parts.error > kMeshWeld ? parts.error * step : 0;
    for (std::size_t i = 0; i < shells_.size(); ++i) {
      std::ranges::move(hard_surfaces(parts.solids[i], rounding()),
                        std::back_inserter(level_.bodies[body_of(shells_[i].parts[0]->face())].convex));
    }
  }

  const Job& job_;
  const Mesh& mesh_;
  SnappedInput input_;
  std::vector<Shell> shells_;
  std::vector<std::uint32_t> body_of_object_;
  Level level_;
};

}  // namespace

Level level_of_mesh(const Job& job) {
  const Stopwatch reading;
  Mesh mesh = read_mesh(job.input, job.context);
  const double read_seconds = reading.seconds();
  if (extension_of(job.input) == ".gltf" || extension_of(job.input) == ".glb") {
    if (const std::string lost = unread_gltf_parts(job.input, job.options.light.has_value());
        job.wants_scene && !lost.empty())
      job.context.warn(located_message(job.input, "", "these are not kept: " + lost));
  }
  for (Vec3& position : mesh.positions) position = job.axes.point(position);
  for (Vec3f& normal : mesh.normals) normal = job.axes.direction(normal);
  for (Light& light : mesh.lights) {
    const auto scale = static_cast<float>(job.axes.scale);
    light.position = job.axes.point(light.position);
    light.direction = job.axes.direction(light.direction);
    light.range *= scale;
    // So that each face gets the same light.
    if (light.kind != LightKind::kDirectional) light.intensity = light.intensity * (scale * scale);
  }
  validate(mesh);
  give_every_face_a_material(mesh);
  Level level = MeshBaker(job, mesh).bake();
  level.result.input_faces = static_cast<std::uint32_t>(mesh.face_count());
  level.result.read_seconds = read_seconds;
  return level;
}

}  // namespace partita::baking
