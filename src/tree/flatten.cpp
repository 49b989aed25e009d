#include "tree/flatten.h"

#include <numeric>

#include "base/distinct.h"
#include "base/parallel.h"
#include "partita/error.h"
#include "tree/attributes.h"
#include "tree/bounds.h"
#include "tree/flat_arrays.h"
#include "tree/passable.h"
#include "tree/texts.h"

namespace partita {
namespace {

constexpr std::size_t kFragmentsPerTask = 8192;
constexpr std::size_t kLookAhead = 8;

/// In grid steps, the most that rounding to a float and to a tick moves a vertex.
constexpr double kStorageError = 4;

void number_vertices(std::span<const Polygon* const> parts, FlatArrays& flat) {
  flat.fragments = Buffer<Fragment>(parts.size());
  parallel_each(parts.size(), kFragmentsPerTask, [&](std::size_t i) {
    __builtin_prefetch(parts[std::min(i + 2 * kLookAhead, parts.size() - 1)]);
    flat.fragments[i] = {0, static_cast<std::uint32_t>(parts[i]->size()), parts[i]->face(), 0};
  });
  std::uint64_t total = 0;
  for (Fragment& fragment : flat.fragments) {
    fragment.first_vertex = static_cast<std::uint32_t>(std::exchange(total, total + fragment.vertex_count));
  }
  if (total > kNone) throw Error("the tree has over 4 billion vertices");
  flat.vertices = Buffer<Vec3f>(total);
}

void write_vertices(std::span<const Polygon* const> parts, const Mesh& mesh, FlatArrays& flat) {
  const AttributeWriter attributes(mesh, flat);
  const auto tick = static_cast<float>(flat.info.step / kTicksPerStep);
  parallel_each(parts.size(), kFragmentsPerTask, [&](std::size_t i) {
    parts[std::min(i + 2 * kLookAhead, parts.size() - 1)]->prefetch();
    const Fragment& fragment = flat.fragments[i];
    for (std::size_t corner = 0; corner < fragment.vertex_count; ++corner) {
      flat.vertices[fragment.first_vertex + corner] = parts[i]->ticks(corner).as<float>() * tick;
    }
    if (attributes.wanted()) attributes.write(*parts[i], fragment.first_vertex);
  });
}

/// Each node's plane, and then in a leaf tree each fragment's.
Buffer<const GridPlane*> list_planes(const ExactTree<Polygon>& tree, bool of_fragments_too) {
  const std::size_t nodes = tree.planes.size();
  Buffer<const GridPlane*> planes(nodes + (of_fragments_too ? tree.parts.size() : 0));
  parallel_each(planes.size(), kFragmentsPerTask, [&](std::size_t i) {
    planes[i] = i < nodes ? tree.planes[i].plane : &tree.parts[i - nodes]->support();
  });
  return planes;
}

/// A plane is stored once, whichever way it faces. They are numbered as the nodes first use them, so that a walk reads
/// them mostly in order.
void write_planes(std::span<const GridPlane* const> listed, FlatArrays& flat) {
  const std::size_t nodes = flat.nodes.size();
  const std::size_t count = listed.size();
  Buffer<bool> flipped(count);
  Distinct<Plane> planes = find_distinct(count, [&](std::size_t i) {
    __builtin_prefetch(listed[std::min(i + 4 * kLookAhead, count - 1)]);
    const Plane& unit = listed[i]->unit;
    flipped[i] = dot(unit.normal, Vec3{1, 1.1, 1.3}) < 0;
    const double sign = 1 - 2 * static_cast<int>(flipped[i]);
    // Adding 0 turns -0 into 0.
    return Plane{unit.normal * sign + Vec3{}, unit.offset * sign * flat.info.step + 0.0};
  });
  flat.planes = std::move(planes.values);

  parallel_each(count, kFragmentsPerTask, [&](std::size_t i) {
    const PlaneRef plane = 2 * planes.ids[i] + static_cast<PlaneRef>(flipped[i]);
    if (i >= nodes) {
      flat.fragments[i - nodes].plane = plane;
      return;
    }
    Node& node = flat.nodes[i];
    node.plane = plane;
    for (std::uint32_t k = 0; k < node.fragment_count(); ++k) {
      flat.fragments[node.first_fragment + k].plane = k < node.same_count ? plane : plane ^ 1;
    }
  });
}

void count_subtrees(FlatArrays& flat) {
  const TreeView tree = flat.view();
  for (std::size_t i = flat.nodes.size(); i-- > 0;) {
    Node& node = flat.nodes[i];
    node.subtree_count = node.fragment_count() + tree.subtree_count(node.front) + tree.subtree_count(node.back);
  }
  std::uint32_t next_id = 0;
  for (Node& node : flat.nodes) node.id = std::exchange(next_id, next_id + std::max(node.fragment_count(), 1U));
}

void write_names(const Mesh& mesh, FlatArrays& flat) {
  const auto add_text = [&](const std::string& text) { return keep_text(flat.texts, text); };
  for (const Material& material : mesh.materials) {
    flat.materials.push_back({material.color, material.emissive, material.double_sided ? 1U : 0U,
                              add_text(material.name), add_text(material.texture), material.alpha_mode,
                              material.alpha_cutoff});
  }
  for (const std::string& name : mesh.objects) flat.objects.push_back(add_text(name));
  if (mesh.face_materials.empty() && mesh.face_objects.empty()) return;
  flat.faces.resize(mesh.face_count());
  for (std::size_t i = 0; i < mesh.face_materials.size(); ++i) flat.faces[i].material = mesh.face_materials[i];
  for (std::size_t i = 0; i < mesh.face_objects.size(); ++i) flat.faces[i].object = mesh.face_objects[i];
}

void flag_passable_faces(const Mesh& mesh, const std::vector<bool>& objects, FlatArrays& flat) {
  if (std::ranges::find(objects, true) == objects.end()) return;
  for (std::size_t face = 0; face < mesh.face_count(); ++face)
    flat.passable.push_back(is_passable(mesh, objects, face) ? 1 : 0);
}

}  // namespace

Tree flatten(ExactTree<Polygon> tree, const SnappedInput& input, const Mesh& mesh, const BuildOptions& options,
             double slack) {
  const auto flat = std::make_shared<FlatArrays>();
  flat->info = {.origin = input.grid.origin(),
                .step = input.grid.step(),
                .tolerance = (slack + kStorageError) * input.grid.step(),
                .box = {},
                .kind = options.kind,
                .dimensions = input.dimensions,
                .input_faces = static_cast<std::uint32_t>(mesh.face_count()),
                .dropped_faces = input.dropped_faces,
                .cuts = tree.cuts,
                .depth = tree.depth};
  flat->nodes = std::move(tree.nodes);
  flat->leaves = std::move(tree.leaves);
  number_vertices(tree.parts, *flat);
  write_vertices(tree.parts, mesh, *flat);
  const Buffer<const GridPlane*> planes = list_planes(tree, is_leaf_kind(options.kind));

  // The pieces are the largest thing that a build holds, so they go before anything more is made.
  tree.pieces.clear();
  tree.parts = {};
  tree.planes = {};
  count_subtrees(*flat);
  const TreeView unbounded = flat->view();
  parallel_each(2, planes.size() > kFragmentsPerTask ? 1 : 2, [&](std::size_t job) {
    job == 0 ? write_planes(planes, *flat) : add_bounds(unbounded, options.bounds, *flat);
  });
  write_names(mesh, *flat);
  flat->lights = mesh.lights;
  flag_passable_faces(mesh, passable_objects(mesh, options), *flat);
  return {flat->view(), flat};
}

}  // namespace partita
