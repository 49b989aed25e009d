#include "pipelines/bake/scene_nodes.h"

#include <fmt/format.h>

#include <numeric>

#include "partita/visibility.h"

namespace partita::baking {
namespace {

constexpr const char* kColliderKey = "partita_collider";

class NodeMaker {
 public:
  explicit NodeMaker(Level& level) : level_(level), nodes_(level.scene.nodes) {}

  /// ScenePart k is node k.
  void add_bodies() {
    for (const ScenePart& body : level_.bodies) {
      GlbNode& node = nodes_.emplace_back(body.node);
      node.mesh = &level_.drawn;
      node.pivot = node.translation;
    }
  }

  void add_drawn() {
    const Mesh& drawn = level_.drawn;
    const Tree& tree = level_.tree;
    const std::size_t first_cluster = nodes_.size();
    for (std::uint32_t i = 0; i < cluster_count(tree); ++i)
      add_child(0, std::string(cluster_name(tree, i))).mesh = &drawn;
    for (std::uint32_t face = 0; face < drawn.face_count(); ++face) {
      const std::uint32_t body = drawn.face_objects[face];
      const bool is_in_cluster = body == 0 && cluster_count(tree) > 0;
      nodes_[is_in_cluster ? first_cluster + cluster_of_face(tree, level_.tree_faces[face]) : body].faces.push_back(
          face);
    }
    for (GlbNode& node : nodes_) {
      std::ranges::stable_sort(node.faces, {}, [&](std::uint32_t face) { return drawn.face_materials[face]; });
      node.lightmap_coords = level_.lightmap_coords;
    }
  }

  /// Godot acts on the suffixes. With both kinds it is given only the mesh, which has no seams to catch on.
  void add_colliders(std::uint32_t number) {
    ScenePart& body = level_.bodies[number];
    const std::string prefix = number == 0 ? "" : body.node.name + '_';
    const bool has_mesh = body.collision.face_count() > 0;
    if (has_mesh) add_unseen(number, prefix + "collision-colonly", body.collision, {{kColliderKey, "mesh"}});
    if (!body.convex.empty()) {
      const auto group = static_cast<std::uint32_t>(nodes_.size());
      add_child(number, prefix + (has_mesh ? "convex-noimp" : "convex"));
      for (std::size_t i = 0; i < body.convex.size(); ++i) {
        add_unseen(group, fmt::format("{}convex_{}{}", prefix, i, has_mesh ? "" : "-convcolonly"), body.convex[i],
                   {{kColliderKey, "convex"}});
      }
    }
    for (std::size_t i = 0; Volume & volume : body.volumes) {
      add_unseen(number, fmt::format("{}volume_{}", prefix, i++), volume.shape,
                 {{kColliderKey, "volume"}, {"contents", volume.contents}});
    }
  }

 private:
  GlbNode& add_child(std::uint32_t parent, std::string name) {
    return nodes_.emplace_back(GlbNode{.name = std::move(name), .parent = parent, .pivot = nodes_[parent].pivot});
  }

  void add_unseen(std::uint32_t parent, std::string name, Mesh& mesh, GlbExtras extras) {
    if (unseen_ == kNone) {
      unseen_ = static_cast<std::uint32_t>(level_.scene.materials.size());
      GlbMaterial& material = level_.scene.materials.emplace_back();
      material.basis = {"collider", {0, 0, 0, 0}};
      material.basis.alpha_mode = AlphaMode::kMask;
    }
    mesh.face_materials.assign(mesh.face_count(), unseen_);
    GlbNode& node = add_child(parent, std::move(name));
    node.extras = std::move(extras);
    node.mesh = &mesh;
    node.faces.resize(mesh.face_count());
    std::iota(node.faces.begin(), node.faces.end(), 0U);
  }

  Level& level_;
  std::vector<GlbNode>& nodes_;
  /// A material that is cut out everywhere.
  std::uint32_t unseen_ = kNone;
};

}  // namespace

void add_nodes(Level& level) {
  NodeMaker maker(level);
  maker.add_bodies();
  maker.add_drawn();
  for (std::uint32_t body = 0; body < level.bodies.size(); ++body) maker.add_colliders(body);
}

}  // namespace partita::baking
