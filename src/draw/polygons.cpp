#include "draw/polygons.h"

#include <hwy/cache_control.h>

#include <numeric>

#include "base/parallel.h"
#include "partita/runtime/lightmap.h"

namespace partita::draw {
namespace {

bool is_all_triangles(const Mesh& mesh) {
  const auto not_three_apart = [](std::uint32_t start, std::uint32_t end) { return end - start != 3; };
  return std::ranges::adjacent_find(mesh.face_starts, not_three_apart) == mesh.face_starts.end();
}

/// Makes each face an object, so that its triangles remember it.
Mesh with_numbered_faces(Mesh mesh) {
  mesh.objects.resize(mesh.face_count());
  mesh.face_objects.resize(mesh.face_count());
  std::iota(mesh.face_objects.begin(), mesh.face_objects.end(), 0U);
  return mesh;
}

}  // namespace

template <class Source>
Look Polygons::look_of(const Source& source, std::uint32_t face, std::uint32_t material, std::size_t first_corner,
                       std::size_t corner_count) const {
  Look look;
  if (material != kNone) {
    const auto& chosen = source.materials[material];
    look = {chosen.color, chosen.emissive, static_cast<bool>(chosen.double_sided)};
  }
  if (!source.normals.empty()) look.normals = std::span(source.normals).subspan(first_corner, corner_count);
  if (!source.colors.empty()) look.colors = std::span(source.colors).subspan(first_corner, corner_count);
  if (material < mipmaps_.size() && !mipmaps_[material].texels.empty() && !source.texcoords.empty()) {
    look.texture = &mipmaps_[material];
    look.texcoords = &source.texcoords[first_corner];
  }
  look.lightmaps = lightmaps_;
  if (lightmaps_ != nullptr) look.chart = chart_of(*lightmaps_, face);
  return look;
}

void Polygons::set_textures(std::span<const Texture> textures) {
  mipmaps_.resize(textures.size());
  parallel_each(textures.size(), 1, [&](std::size_t i) { mipmaps_[i] = Mipmap(textures[i]); });
}

Look Polygons::look(std::uint32_t index) const {
  const Look own = own_look(index);
  if (tints_.empty()) return own;
  return {.color = tints_[index], .double_sided = own.double_sided, .normals = own.normals};
}

Box TreePolygons::box() const {
  const Boxf& local = tree_.info.box;
  return local.empty() ? Box{} : Box{tree_.to_world(local.min), tree_.to_world(local.max)};
}

void TreePolygons::get_corners(std::uint32_t index, const Vec3& origin, std::vector<Vec3>& corners) const {
  const Vec3 local_origin = tree_.to_local(origin);
  const std::span<const Vec3f> vertices = tree_.vertices_of(tree_.fragments[index]);
  corners.resize(vertices.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) corners[i] = vertices[i].as<double>() - local_origin;
}

Vec3 TreePolygons::normal(std::uint32_t index) const { return tree_.plane(tree_.fragments[index].plane).normal; }

void TreePolygons::prefetch(std::span<const std::uint32_t> indices) const {
  for (const std::uint32_t index : indices) {
    const Fragment& fragment = tree_.fragments[index];
    hwy::Prefetch(&tree_.vertices[fragment.first_vertex]);
    hwy::Prefetch(&tree_.vertices[fragment.first_vertex + fragment.vertex_count - 1]);
    hwy::Prefetch(&tree_.planes[fragment.plane / 2]);
  }
}

Look TreePolygons::own_look(std::uint32_t index) const {
  const Fragment& fragment = tree_.fragments[index];
  return look_of(tree_, fragment.face, tree_.face_of(fragment).material, fragment.first_vertex, fragment.vertex_count);
}

MeshPolygons::MeshPolygons(const Mesh& mesh) : triangles_(&mesh) {
  if (!is_all_triangles(mesh)) {
    triangulated_ = triangulate(with_numbered_faces(mesh));
    triangles_ = &triangulated_;
  }
  for (const std::uint32_t corner : triangles_->corners) box_.add(triangles_->positions[corner]);
  scale_ = 1 / model_size(box_);
}

void MeshPolygons::get_corners(std::uint32_t index, const Vec3& origin, std::vector<Vec3>& corners) const {
  const std::span<const std::uint32_t> face = triangles_->face(index);
  corners.resize(face.size());
  for (std::size_t i = 0; i < face.size(); ++i) corners[i] = triangles_->positions[face[i]] - origin;
}

Vec3 MeshPolygons::normal(std::uint32_t index) const {
  const auto face = triangles_->face(index);
  const std::vector<Vec3>& positions = triangles_->positions;
  const auto edge_to = [&](std::size_t corner) { return (positions[face[corner]] - positions[face[0]]) * scale_; };
  return normalized(cross(edge_to(1), edge_to(2)));
}

Look MeshPolygons::own_look(std::uint32_t index) const {
  const Mesh& mesh = *triangles_;
  const std::uint32_t material = mesh.material_of(index);
  return look_of(mesh, source_face(index), material, mesh.face_starts[index], 3);
}

}  // namespace partita::draw
