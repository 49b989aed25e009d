#include "pipelines/bake/map_faces.h"

#include "pipelines/quake/drawn_boundary.h"
#include "pipelines/quake/drawn_hull.h"
#include "surface/merge.h"

namespace partita::baking {

ModelFaces::ModelFaces(const quake::HullInput& input, std::span<const Polygon* const> dividers) {
  const SolidSet solids(input.model.solids);
  boundary = quake::drawn_boundary(input, solids).boundary;
  boundary.storage.emplace_back();
  GridBox space = input.space_around(solids);
  for (const Polygon* divider : dividers) {
    boundary.parts.emplace_back(divider->with_face(kNone, boundary.storage.back()), Mark::kDetail);
    space.add(divider->bounds().grown(input.scene.scale.hairline));
  }
  cells = std::make_unique<const CellTree>(boundary.parts, space, input.scene.scale.slack, input.context);
  fills = quake::fills_of_leaves(input, solids, *cells, CellGraph(*cells));
  quake::NodeFaces made = quake::make_node_faces(input, *cells, fills);
  storage = std::move(made.storage);
  // The tree has cut faces apart, and a Quake level must leave them so. A mesh need not.
  Arena& arena = storage.emplace_back();
  for (const quake::NodeFace& face : made.faces) polygons.push_back(face.polygon->with_face(face.look, arena));
  polygons = merge_in_planes(polygons, input.scene.scale.weld, arena);
}

const Polygon* moved(const Polygon& polygon, GridPoint shift, std::uint32_t face, Arena& arena) {
  if (shift == GridPoint{}) return polygon.with_face(face, arena);
  const GridBox box = GridBox{polygon.bounds().min + shift, polygon.bounds().max + shift}.grown(1);
  if (std::min({box.min.x, box.min.y, box.min.z, -box.max.x, -box.max.y, -box.max.z}) < -kGridLimit / 4 * 3)
    return nullptr;
  const auto moved_plane = [&](const PlaneEquation& plane) -> const GridPlane& {
    return *arena.keep(GridPlane({plane.value_at(-shift), plane.normal}));
  };
  const Vec3 center = polygon.center() + shift.as<double>();
  const Polygon* result = Polygon::across(arena, moved_plane(polygon.support().exact), box, face);
  for (std::size_t edge = 0; edge < polygon.size() && result != nullptr; ++edge) {
    const GridPlane& plane = moved_plane(polygon.edge_plane(edge));
    result = result->clipped(plane.unit.distance(center) > 0 ? Side::kFront : Side::kBack, plane, 0, arena);
  }
  return result;
}

}  // namespace partita::baking
