#include "formats/quake/level_mesh.h"

#include <fmt/format.h>

#include "formats/text/names.h"
#include "partita/quake_level.h"

namespace partita::quake {
namespace {

constexpr std::uint32_t kUnknownTextureSide = 64;

void add_level_face(const Bsp& bsp, const BspFace& face, Vec3 origin, Mesh& mesh) {
  const BspTexinfo& texinfo = bsp.texinfos[face.texinfo];
  Vec2 size{kUnknownTextureSide, kUnknownTextureSide};
  if (!bsp.textures.empty()) {
    const std::optional<Miptex>& texture = bsp.textures[texinfo.texture];
    if (texture && texture->width() * texture->height() > 0) size = {1.0 * texture->width(), 1.0 * texture->height()};
    mesh.face_materials.push_back(texinfo.texture);
  }
  for (std::uint32_t corner = face.surfedges.count; corner-- > 0;) {
    const Vec3 point = corner_of(bsp, face, corner);
    mesh.corners.push_back(static_cast<std::uint32_t>(mesh.positions.size()));
    mesh.positions.push_back(point + origin);
    mesh.texcoords.push_back({static_cast<float>(texel_at(texinfo.axes[0], point) / size.x),
                              static_cast<float>(-texel_at(texinfo.axes[1], point) / size.y)});
  }
  mesh.end_face();
}

}  // namespace

Mesh mesh_of_level(const Bsp& bsp, const std::vector<Entity>& entities, bool only_seen,
                   std::vector<PlacedFace>& placed) {
  const std::vector<const Entity*> users = entities_of_models(bsp, entities);
  Mesh mesh;
  for (const std::optional<Miptex>& texture : bsp.textures) {
    mesh.materials.push_back({texture ? as_utf8(texture->name()) : fmt::format("missing{}", mesh.materials.size())});
  }
  std::vector<bool> added(bsp.faces.size());
  for (std::uint32_t model = 0; model < bsp.models.size(); ++model) {
    const Entity* const user = users[model];
    const std::string_view classname = user != nullptr ? user->value_of("classname") : "unused";
    mesh.objects.push_back(model == 0 ? "worldspawn" : fmt::format("{}*{}", as_utf8(classname), model));
    if (only_seen && model != 0 && (user == nullptr || classname.starts_with("trigger_"))) continue;
    const Vec3 origin = user != nullptr ? vector_of(*user, "origin") : Vec3{};
    const BspRange faces = bsp.models[model].faces;
    for (std::uint32_t face = faces.first; face < faces.first + faces.count; ++face) {
      if (added[face] || bsp.faces[face].surfedges.count < 3) continue;
      added[face] = true;
      add_level_face(bsp, bsp.faces[face], origin, mesh);
      mesh.face_objects.push_back(model);
      placed.push_back({face, origin});
    }
  }
  return mesh;
}

Mesh level_mesh(const std::filesystem::path& path) {
  const Bsp bsp = read_bsp(path);
  std::vector<PlacedFace> placed;
  return mesh_of_level(bsp, parse_entities(path, bsp.entities), false, placed);
}

}  // namespace partita::quake
