#include "pipelines/quake_light/unsaid.h"

#include <map>

#include "formats/quake/level_parts.h"

namespace partita::quake {

FaceKeys guess_face_keys(const Bsp& bsp, const LevelSpace& space) {
  struct Illusion {
    std::uint32_t face;
    Vec3 middle{};
    Box box{};
  };
  std::map<std::uint32_t, std::array<std::vector<Illusion>, 2>> by_plane;
  const BspRange faces = bsp.models[0].faces;
  for (std::uint32_t index = faces.first; index < faces.first + faces.count; ++index) {
    const BspFace& face = bsp.faces[index];
    Illusion own{index};
    for (std::uint32_t i = 0; i < face.surfedges.count; ++i) {
      own.middle = own.middle + corner_of(bsp, face, i) * (1.0 / face.surfedges.count);
      own.box.add(corner_of(bsp, face, i));
    }
    const auto contents_at = [&](double height) {
      return bsp.leaves[space.leaf_at(own.middle + bsp.planes[face.plane].normal.as<double>() * height)].contents;
    };
    if (const auto front = contents_at(0.25); front != kSolid && front != kSky && front == contents_at(-0.25))
      by_plane[face.plane][face.side == 0 ? 0 : 1].push_back(own);
  }
  FaceKeys keys{{{}, {{"_shadow", "-1"}}}, std::vector<std::uint32_t>(bsp.faces.size())};
  for (const auto& [plane, sides] : by_plane) {
    for (std::size_t side = 0; side < 2; ++side) {
      for (const Illusion& own : sides[side]) {
        const auto backs_it = [&](const Illusion& other) {
          return other.box.grown(0.1).holds({own.middle, own.middle});
        };
        keys.set_of_face[own.face] = std::ranges::any_of(sides[1 - side], backs_it) ? 0 : 1;
      }
    }
  }
  return keys;
}

std::vector<ConvexShape::Face> sides_of_solid_leaves(const Bsp& bsp, std::uint32_t model) {
  const Box bounds = Box{bsp.models[model].bounds.min.as<double>(), bsp.models[model].bounds.max.as<double>()}.grown(2);
  std::vector<ConvexShape::Face> sides;
  if (bounds.empty() || !is_finite(bounds.size())) return sides;
  std::vector<std::pair<std::int32_t, ConvexShape>> waiting;
  for (waiting.emplace_back(bsp.models[model].roots[0], ConvexShape(bounds)); !waiting.empty();) {
    auto [slot, shape] = std::move(waiting.back());
    waiting.pop_back();
    if (slot < 0 || shape.faces().empty()) {
      if (slot < 0 && bsp.leaves[static_cast<std::size_t>(~slot)].contents == kSolid)
        sides.insert(sides.end(), shape.faces().begin(), shape.faces().end());
      continue;
    }
    const BspNode& node = bsp.nodes[static_cast<std::size_t>(slot)];
    const Plane plane{bsp.planes[node.plane].normal.as<double>(), -bsp.planes[node.plane].distance};
    waiting.emplace_back(node.children[0], shape).second.cut(plane);
    waiting.emplace_back(node.children[1], std::move(shape)).second.cut(plane.flipped());
  }
  return sides;
}

}  // namespace partita::quake
