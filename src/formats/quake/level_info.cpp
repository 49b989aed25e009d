#include <fmt/format.h>

#include "base/paths.h"
#include "formats/quake/level_parts.h"
#include "partita/quake_level.h"

namespace partita::quake {
namespace {

std::vector<std::string> over_original_limits(const Bsp& bsp) {
  const BspModel& world = bsp.models[0];
  double reach = 0;
  for (std::uint32_t i = 0; i < world.faces.count; ++i) {
    const BspFace& face = bsp.faces[world.faces.first + i];
    for (std::uint32_t corner = 0; corner < face.surfedges.count; ++corner) {
      const Vec3 point = corner_of(bsp, face, corner);
      reach = std::max(reach, std::abs(point[dominant_axis(point)]));
    }
  }
  std::vector<std::string> phrases;
  if (bsp.format == BspFormat::kBsp2) phrases.emplace_back("the BSP2 format");
  for (const Overflow& count : std::initializer_list<Overflow>{
           {"models", bsp.models.size(), 256},
           {"faces", bsp.faces.size(), 32767},
           {"nodes", bsp.nodes.size(), 32767},
           {"world leaves", world.leaf_count, 8192},
           {"clipnodes", bsp.clipnodes.size(), 32767},
           {"planes", bsp.planes.size(), 32767},
           {"vertices", bsp.vertices.size(), 65535},
           {"marksurfaces", bsp.marksurfaces.size(), 32767},
           {"units from the origin", static_cast<std::size_t>(std::min(std::ceil(reach), 1e9)), 4096},
       }) {
    if (count.count > count.limit)
      phrases.push_back(fmt::format("{} {} (limit {})", count.count, count.what, count.limit));
  }
  return phrases;
}

}  // namespace

bool is_level_file(const std::filesystem::path& path) { return extension_of(path) == ".bsp"; }

LevelInfo level_info(const std::filesystem::path& path) {
  const Bsp bsp = read_bsp(path);
  LevelInfo info{.is_bsp2 = bsp.format == BspFormat::kBsp2,
                 .models = bsp.models.size(),
                 .faces = bsp.faces.size(),
                 .nodes = bsp.nodes.size(),
                 .leaves = bsp.leaves.size(),
                 .clipnodes = bsp.clipnodes.size(),
                 .planes = bsp.planes.size(),
                 .vertices = bsp.vertices.size(),
                 .marksurfaces = bsp.marksurfaces.size(),
                 .textures = bsp.textures.size(),
                 .entities = parse_entities(path, bsp.entities).size(),
                 .has_visibility = !bsp.visibility.empty(),
                 .has_light = !bsp.lighting.empty(),
                 .bspx_lumps = {},
                 .over_limits = over_original_limits(bsp)};
  for (const auto& texture : bsp.textures) info.missing_textures += !texture || texture->pixels().empty() ? 1 : 0;
  for (const auto& lump : bsp.extensions) info.bspx_lumps.push_back(lump.first);
  return info;
}

}  // namespace partita::quake
