#include "pipelines/quake_light/unsaid.h"

#include "formats/quake/level_parts.h"
#include "geom/box_index.h"
#include "pipelines/quake/world_tree.h"

namespace partita::quake {

FaceKeys guess_face_keys(const Bsp& bsp, const LevelSpace& space) {
  struct Illusion {
    std::uint32_t face;
    Vec3 middle;
    Box box;
  };
  std::vector<Illusion> illusions;
  std::vector<GridBox> boxes;
  Corners corners;
  const BspRange faces = bsp.models[0].faces;
  for (std::uint32_t index = faces.first; index < faces.first + faces.count; ++index) {
    const BspFace& face = bsp.faces[index];
    corners.clear();
    for (std::uint32_t i = 0; i < face.surfedges.count; ++i) corners.push_back(corner_of(bsp, face, i));
    if (corners.empty()) continue;
    const Vec3 middle = mean_of(corners);
    const auto contents_at = [&](double height) {
      return bsp.leaves[space.leaf_at(middle + bsp.planes[face.plane].normal.as<double>() * height)].contents;
    };
    if (const auto front = contents_at(0.25); front == kSolid || front == kSky || front != contents_at(-0.25)) continue;
    illusions.push_back({index, middle, box_of_corners(corners).grown(0.1)});
    boxes.push_back(whole_box_round(illusions.back().box));
  }
  FaceKeys keys{{{}, {{"_shadow", "-1"}}}, std::vector<std::uint32_t>(bsp.faces.size())};
  const BoxIndex index(boxes);
  std::vector<std::uint32_t> near;
  for (const Illusion& own : illusions) {
    const auto backs_it = [&](std::uint32_t other) {
      const BspFace& back = bsp.faces[illusions[other].face];
      return back.plane == bsp.faces[own.face].plane && (back.side == 0) != (bsp.faces[own.face].side == 0) &&
             illusions[other].box.holds({own.middle, own.middle});
    };
    index.find(whole_box_round({own.middle, own.middle}), near);
    keys.set_of_face[own.face] = std::ranges::any_of(near, backs_it) ? 0 : 1;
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
      if (slot < 0 && bsp.leaves[static_cast<std::uint32_t>(~slot)].contents == kSolid)
        sides.insert(sides.end(), shape.faces().begin(), shape.faces().end());
      continue;
    }
    const BspNode& node = bsp.nodes[static_cast<std::size_t>(slot)];
    const Plane plane = plane_of(bsp, node);
    waiting.emplace_back(node.children[0], shape).second.cut(plane);
    waiting.emplace_back(node.children[1], std::move(shape)).second.cut(plane.flipped());
  }
  return sides;
}

}  // namespace partita::quake
