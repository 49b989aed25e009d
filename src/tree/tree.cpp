#include "partita/tree.h"

#include "base/decimal.h"
#include "base/distinct.h"
#include "partita/error.h"

namespace partita {
namespace {

template <class T>
void copy_corners(std::span<const T> from, const Fragment& fragment, T* to, std::size_t first) {
  if (!from.empty()) std::ranges::copy(from.subspan(fragment.first_vertex, fragment.vertex_count), to + first);
}

void copy_names(const TreeView& tree, std::span<const std::uint32_t> fragments, Mesh& mesh) {
  for (const MaterialRecord& material : tree.materials) {
    mesh.materials.push_back({std::string(tree.text(material.name)), material.color, material.emissive,
                              std::string(tree.text(material.texture)), material.double_sided != 0, material.alpha_mode,
                              material.alpha_cutoff});
  }
  for (const TextRef name : tree.objects) mesh.objects.emplace_back(tree.text(name));
  if (tree.faces.empty()) return;
  for (const std::uint32_t fragment : fragments) {
    const FaceRecord face = tree.face_of(tree.fragments[fragment]);
    if (!tree.materials.empty()) mesh.face_materials.push_back(face.material);
    if (!tree.objects.empty()) mesh.face_objects.push_back(face.object);
  }
}

}  // namespace

std::vector<std::uint32_t> drawing_order(const TreeView& tree, const View& view) {
  std::vector<std::uint32_t> order;
  order.reserve(tree.fragments.size());
  walk(tree, view, [&](std::uint32_t fragment) { order.push_back(fragment); });
  return order;
}

Mesh fragments_as_mesh(const TreeView& tree, std::span<const std::uint32_t> fragments) {
  Mesh mesh;
  for (const std::uint32_t fragment : fragments) {
    mesh.face_starts.push_back(mesh.face_starts.back() + tree.fragments[fragment].vertex_count);
  }
  const std::size_t corner_count = mesh.face_starts.back();
  mesh.normals.resize(tree.normals.empty() ? 0 : corner_count);
  mesh.texcoords.resize(tree.texcoords.empty() ? 0 : corner_count);
  mesh.colors.resize(tree.colors.empty() ? 0 : corner_count);

  Buffer<Vec3f> vertices(corner_count);
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    const Fragment& fragment = tree.fragments[fragments[i]];
    copy_corners(tree.vertices, fragment, vertices.data(), mesh.face_starts[i]);
    copy_corners(tree.normals, fragment, mesh.normals.data(), mesh.face_starts[i]);
    copy_corners(tree.texcoords, fragment, mesh.texcoords.data(), mesh.face_starts[i]);
    copy_corners(tree.colors, fragment, mesh.colors.data(), mesh.face_starts[i]);
  }

  const Distinct<Vec3f> welded = find_distinct(corner_count, [&](std::size_t i) { return vertices[i]; });
  mesh.corners.assign(welded.ids.begin(), welded.ids.end());
  mesh.positions.reserve(welded.values.size());
  // Snapping and rounding to a float move a coordinate by at most this.
  const DecimalRounder tidy(2.5 * tree.info.step);
  for (const Vec3f vertex : welded.values) {
    const Vec3 point = tree.to_world(vertex);
    mesh.positions.push_back({tidy(point.x), tidy(point.y), tidy(point.z)});
  }
  copy_names(tree, fragments, mesh);
  mesh.lights.assign(tree.lights.begin(), tree.lights.end());
  return mesh;
}

std::vector<Wall> fragments_as_walls(const TreeView& tree, std::span<const std::uint32_t> fragments) {
  if (tree.info.dimensions != 2) throw Error("only a 2D tree has walls");
  const Mesh mesh = fragments_as_mesh(tree, fragments);
  std::vector<Wall> walls;
  for (std::size_t i = 0; i < mesh.face_count(); ++i) {
    const Vec3 start = mesh.positions[mesh.face(i)[0]];
    const Vec3 end = mesh.positions[mesh.face(i)[1]];
    const std::uint32_t name = mesh.object_of(i);
    walls.push_back({{start.x, start.y}, {end.x, end.y}, name == kNone ? "" : mesh.objects[name]});
  }
  return walls;
}

}  // namespace partita
