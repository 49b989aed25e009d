// A map to a level, by the first steps of qbsp.
#include "base/parallel.h"
#include "base/progress.h"
#include "base/stopwatch.h"
#include "pipelines/bake/hard_surface.h"
#include "pipelines/bake/map_entities.h"
#include "pipelines/bake/map_materials.h"
#include "pipelines/bake/map_tree.h"
#include "pipelines/bake/tree_axes.h"
#include "pipelines/quake/collision.h"
#include "pipelines/quake/entities.h"
#include "pipelines/quake/sealing.h"
#include "surface/merge.h"
#include "surface/triangles.h"

namespace partita::baking {
namespace {

using quake::BrushKind;
using quake::Entity;
using quake::Model;
using quake::Scene;

/// Quake would draw the void through such a brush. Detail seals nothing, so it can be a fence.
void open_fenced_detail(Scene& scene) {
  const auto has_holes = [&](const Polygon* face) {
    const std::uint32_t look = face == nullptr ? kNone : scene.look_of_face[face->face()];
    return look != kNone && scene.textures[scene.looks[look].texinfo.texture].starts_with('{');
  };
  Model& world = scene.models[0];
  for (std::size_t i = 0; i < world.solids.size(); ++i) {
    BrushKind& kind = world.kinds[i];
    const bool is_solid_detail = !kind.is_structural && (kind.fill & (quake::kSolidFill | quake::kWallFill)) != 0;
    if (is_solid_detail && std::ranges::any_of(world.solids[i].faces, has_holes)) kind.fill = quake::kFenceFill;
  }
}

bool collides_as_drawn(const Scene& scene) {
  const Model& world = scene.models[0];
  const auto is_skipped = [&](const Polygon* face) {
    return face != nullptr && scene.look_of_face[face->face()] == kNone;
  };
  for (std::size_t i = 0; i < world.solids.size(); ++i) {
    if (!world.kinds[i].collides) continue;
    if (world.kinds[i].fill == quake::kFenceFill || std::ranges::any_of(world.solids[i].faces, is_skipped))
      return false;
  }
  return true;
}

/// A model, and the entity that has it.
struct Owner {
  std::uint32_t body = 0;
  Rounding rounding;
  bool is_trigger = false;
  bool is_solid = true;
  /// It never moves or goes away, so its faces are not passable.
  bool is_fixed = false;
  float alpha = 1;
  std::unique_ptr<const ModelFaces> faces{};
  /// The tree's face for each of its polygons.
  std::vector<std::uint32_t> tree_faces{};
};

class MapBaker {
 public:
  MapBaker(const Job& job, const Scene& scene, const Interior* interior)
      : job_(job), scene_(scene), interior_(interior), materials_(scene) {}

  Level bake(const Entity& worldspawn) {
    add_bodies();
    Progress progress(job_.context, "finding faces");
    const Context silent = progress.for_parts();
    find_faces_of_entities(silent);
    const quake::ModelSurfaces surfaces = solid_surfaces();
    parallel_in_order(2 + owners_.size(), [&](std::size_t task) {
      if (task == 0) {
        find_faces(0, interior_, polygons_, silent);
        list_faces(owners_[0]);
      } else if (task == 1) {
        if (!collides_as_drawn(scene_))
          level_.collision_tree = in_axes(quake::collision_tree(scene_, interior_, silent, surfaces), job_.axes);
      } else {
        add_colliders(task - 2);
      }
      progress.advance(task < 2 ? 0.5 : 0);
    });
    names_.materials = materials_.load(job_, worldspawn, level_.scene);
    std::vector<bool> fixed_objects(names_.objects.size());
    for (const Owner& owner : owners_) fixed_objects[owner.body] = owner.is_fixed;
    parallel_each(2, 1, [&](std::size_t task) {
      if (task == 0)
        level_.tree = tree_of_cells(*owners_[0].faces, polygons_, names_, fixed_objects, scene_.scale, job_.axes);
      if (task == 1) std::ranges::for_each(owners_, [&](const Owner& owner) { add_triangles(owner); });
    });
    level_.result.entities = static_cast<std::uint32_t>(scene_.entities.size());
    return std::move(level_);
  }

 private:
  void add_bodies() {
    const quake::Scale& scale = scene_.scale;
    // Brushes are closed, so a hole of any width is only where a crack was sealed.
    const Rounding rounding{scale.grid, scale.weld, Box::kFar, job_.axes};
    owners_.push_back({0, rounding});
    for (std::uint32_t number = 0; number < scene_.entities.size(); ++number) {
      const Entity& entity = scene_.entities[number];
      GlbNode& node = level_.bodies.emplace_back(ScenePart{node_of(entity, number, job_.axes)}).node;
      names_.objects.push_back(node.name);
      if (number == 0) continue;
      if (quake::role_of(entity) != quake::EntityRole::kModel) {
        node.rotation = rotation_of(entity, job_.axes);
        continue;
      }
      const GridBox box = SolidSet(scene_.models[owners_.size()].solids).box_with_margin(0);
      if (entity.value_of("origin").empty()) node.translation = job_.axes.point(scale.to_world(box).center());
      Owner& owner = owners_.emplace_back(Owner{number, rounding});
      owner.rounding.shift = quake::vector_of(entity, "origin");
      owner.is_trigger = quake::class_starts_with(entity, "trigger_");
      owner.is_solid = !owner.is_trigger && !quake::class_starts_with(entity, "func_illusionary") &&
                       !quake::class_starts_with(entity, "func_water");
      owner.is_fixed = entity.value_of("classname") == "func_wall" && entity.value_of("targetname").empty();
      const double alpha = quake::number_of(entity, "alpha").value_or(0);
      if (alpha > 0 && alpha < 1) owner.alpha = static_cast<float>(alpha);
    }
  }

  void list_faces(Owner& owner) {
    Vec3 shift = scene_.scale.grid.to_steps(owner.rounding.shift);
    for (int axis = 0; axis < 3; ++axis) shift[axis] = std::clamp(shift[axis], -2.0 * kGridLimit, 2.0 * kGridLimit);
    for (const Polygon* polygon : owner.faces->polygons) {
      const auto face = static_cast<std::uint32_t>(polygons_.size());
      const std::uint32_t material = materials_.number_of(polygon->face(), owner.alpha);
      const Polygon* placed = moved(*polygon, round_to_integers(shift), face, arena_);
      owner.tree_faces.push_back(placed == nullptr ? kNone : face);
      if (placed == nullptr) continue;
      polygons_.push_back(placed);
      names_.face_materials.push_back(material);
      names_.face_objects.push_back(owner.body);
      names_.end_face();
    }
  }

  /// The world's cells are divided by the other models too, so that each face of the tree is at a side of its leaf.
  void find_faces(std::size_t model, const Interior* interior, std::span<const Polygon* const> dividers,
                  const Context& context) {
    const quake::QbspOptions options{.subdivide = 0};
    owners_[model].faces = std::make_unique<const ModelFaces>(
        quake::HullInput{scene_, scene_.models[model], options, context, interior}, dividers);
  }

  void find_faces_of_entities(const Context& context) {
    parallel_each(owners_.size(), 4, [&](std::size_t model) {
      if (model > 0 && !owners_[model].is_trigger) find_faces(model, nullptr, {}, context);
    });
    for (Owner& owner : owners_) {
      if (owner.faces) list_faces(owner);
    }
  }

  [[nodiscard]] quake::ModelSurfaces solid_surfaces() const {
    quake::ModelSurfaces surfaces{.objects = names_.objects};
    for (const Owner& owner : owners_) {
      for (const std::uint32_t face : owner.tree_faces) {
        if (owner.is_solid && face != kNone) surfaces.faces.push_back({polygons_[face], owner.body, !owner.is_fixed});
      }
    }
    return surfaces;
  }

  void add_triangles(const Owner& owner) {
    if (!owner.faces) return;
    const Rounding& rounding = owner.rounding;
    const Surface surface = stitch(owner.faces->polygons, rounding.weld, kMostCorners);
    Mesh& mesh = level_.drawn;
    const auto first_position = static_cast<std::uint32_t>(mesh.positions.size());
    for (const Vec3 point : surface.points) mesh.positions.push_back(rounding.point(point));
    for (const SurfaceTriangle& triangle : triangles_of(surface, rounding.weld)) {
      const Polygon& polygon = *owner.faces->polygons[triangle.source];
      for (const std::uint32_t point : triangle.points) {
        mesh.corners.push_back(first_position + point);
        mesh.normals.push_back(job_.axes.direction(polygon.support().unit.normal).as<float>() + Vec3f{});
        mesh.texcoords.push_back(materials_.texcoord(polygon.face(), rounding.grid.to_world(surface.points[point])));
      }
      mesh.end_face();
      mesh.face_materials.push_back(materials_.number_of(polygon.face(), owner.alpha));
      mesh.face_objects.push_back(owner.body);
      level_.tree_faces.push_back(owner.tree_faces[triangle.source]);
    }
  }

  [[nodiscard]] Mesh collision_mesh(std::vector<Polytope> colliding, const Interior* interior,
                                    const Rounding& rounding) const {
    const SolidSet solids(std::move(colliding));
    const Boundary boundary = boundary_of_union(solids, scene_.scale.slack, scene_.scale.hairline, {});
    Arena arena;
    std::vector<const Polygon*> pieces;
    for (const PolygonPart part : boundary.parts) pieces.push_back(part->with_face(kNone, arena));
    pieces = merge_in_planes(pieces, rounding.weld, arena);
    // The floor of a sealed crack would hold it open.
    const std::int32_t hairline = scene_.scale.hairline;
    std::vector<std::uint32_t> near;
    std::erase_if(pieces, [&](const Polygon* piece) {
      if (!is_sliver(*piece, 2 * hairline)) return false;
      solids.find(piece->center() + piece->support().unit.normal * (2 * hairline), hairline, near);
      return near.size() >= 2;
    });
    // The outside goes as a whole. Piece by piece, it would leave holes where a face runs along a crack.
    std::vector<bool> is_inside;
    for (std::size_t i = 0; i < pieces.size() && interior != nullptr; ++i)
      is_inside.push_back(interior->is_in_front_of(*pieces[i]));
    return hard_surface(pieces, rounding, is_inside);
  }

  void add_colliders(std::size_t number) {
    if (!job_.wants_scene || job_.options.colliders == Colliders::kOmitted) return;
    const Model& model = scene_.models[number];
    const Owner& owner = owners_[number];
    ScenePart& body = level_.bodies[owner.body];
    std::vector<Polytope> colliding;
    for (std::size_t i = 0; i < model.solids.size(); ++i) {
      const BrushKind& kind = model.kinds[i];
      if (kind.collides && owner.is_solid) {
        colliding.push_back(model.solids[i]);
      } else if (const char* contents = contents_of_volume(kind, owner)) {
        for (Mesh& shape : hard_surfaces({&model.solids[i], 1}, owner.rounding))
          body.volumes.push_back({std::move(shape), contents});
      }
    }
    if (job_.wants(Colliders::kConvex)) body.convex = hard_surfaces(colliding, owner.rounding);
    if (job_.wants(Colliders::kMesh))
      body.collision = collision_mesh(std::move(colliding), number == 0 ? interior_ : nullptr, owner.rounding);
  }

  [[nodiscard]] const char* contents_of_volume(const BrushKind& kind, const Owner& owner) const {
    if (owner.is_trigger) return "trigger";
    if (kind.fill == quake::kLavaFill) return "lava";
    if (kind.fill == quake::kSlimeFill) return "slime";
    const bool is_water =
        kind.fill == quake::kWaterFill || quake::class_starts_with(scene_.entities[owner.body], "func_water");
    return is_water ? "water" : nullptr;
  }

  const Job& job_;
  const Scene& scene_;
  const Interior* interior_;
  MapMaterials materials_;
  /// One for each of the scene's models.
  std::vector<Owner> owners_;
  /// The tree's faces, and their materials and objects.
  std::vector<const Polygon*> polygons_;
  Mesh names_;
  Arena arena_;
  Level level_;
};

}  // namespace

Level level_of_map(const Job& job) {
  const Stopwatch reading;
  const quake::Map map = quake::read_map(job.input);
  const double read_seconds = reading.seconds();
  Scene scene(job.input, map, {}, job.context, Scene::Use::kBake);
  open_fenced_detail(scene);
  const quake::Sealing sealing =
      job.options.keep_hidden ? quake::Sealing{} : quake::seal(job.input, scene, job.context);
  if (!sealing.leaks.empty()) {
    job.context.warn(
        located_message(job.input, "line " + std::to_string(sealing.leaks[0].entity_line),
                        "the map leaks from this entity, so its outside is kept; partita qbsp shows where"));
  }
  Level level = MapBaker(job, scene, sealing.interior.get()).bake(map.entities[0]);
  level.result.leaks = !sealing.leaks.empty();
  level.result.input_faces = static_cast<std::uint32_t>(map.faces.size());
  level.result.read_seconds = read_seconds;
  return level;
}

}  // namespace partita::baking
