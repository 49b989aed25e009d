#include "formats/gltf/glb_scene.h"

#include <map>

#include "formats/gltf/uri.h"
#include "formats/mesh/codecs.h"
#include "geom/grid.h"

namespace partita {

bool is_png_or_jpeg(std::string_view bytes) { return bytes.starts_with("\x89PNG") || bytes.starts_with("\xff\xd8"); }

void add_materials(const Mesh& mesh, GlbScene& scene) {
  std::map<std::string_view, std::uint32_t> images;
  for (const Material& material : mesh.materials) {
    GlbMaterial& added = scene.materials.emplace_back(GlbMaterial{material});
    if (material.texture.empty() || mesh.texcoords.empty()) continue;
    const auto [entry, is_new] = images.try_emplace(material.texture, kNone);
    if (is_new) {
      GlbImage image;
      if (material.texture.starts_with("data:")) {
        const Bytes bytes = from_data_uri(material.texture).value_or(Bytes());
        image.bytes.assign(bytes.begin(), bytes.end());
        if (!is_png_or_jpeg(image.bytes)) continue;
      } else {
        image.path = material.texture;
      }
      entry->second = static_cast<std::uint32_t>(scene.images.size());
      scene.images.push_back(std::move(image));
    }
    added.image = entry->second;
  }
}

Vec3 pivot_for(const Mesh& mesh) {
  Box box;
  for (const std::uint32_t corner : mesh.corners) box.add(mesh.positions[corner]);
  return pivot_for_floats(box);
}

// Each run of one object is a node, which keeps the order of the faces.
void write_glb(const std::filesystem::path& path, const Mesh& mesh, const Context& /*context*/) {
  const Mesh triangles = triangulate(mesh);
  const Vec3 pivot = pivot_for(triangles);
  GlbScene scene{{}, {}, {}, true};
  if (triangles.face_count() > 0) add_materials(triangles, scene);
  for (std::uint32_t face = 0; face < triangles.face_count(); ++face) {
    if (const std::uint32_t object = triangles.object_of(face); face == 0 || object != triangles.object_of(face - 1)) {
      scene.nodes.push_back({.name = object == kNone ? "" : triangles.objects[object],
                             .translation = pivot,
                             .mesh = &triangles,
                             .pivot = pivot});
    }
    scene.nodes.back().faces.push_back(face);
  }
  OutputFile file(path);
  write_glb_scene(path, scene, file);
  file.commit();
}

}  // namespace partita
