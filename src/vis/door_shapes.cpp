#include "vis/door_shapes.h"

#include <fmt/format.h>

#include <map>

#include "partita/build.h"
#include "partita/error.h"
#include "tree/texts.h"

namespace partita {
namespace {

DoorPiece grown_piece(std::uint32_t door, const Plane& plane, const Corners& corners, double margin) {
  DoorPiece piece{door, plane, {}, {}};
  const auto add_slab = [&](Vec3 across) {
    piece.sides.push_back(side_behind(corners, across, margin));
    piece.sides.push_back(side_behind(corners, -across, margin));
  };
  add_slab(plane.normal);
  for (const Plane& side : sides_round(corners, plane.normal, margin)) piece.sides.push_back(side);
  // These blunt the sharp corners.
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) add_slab(axis);
  const Box box = box_of_corners(corners);

  const Vec3 center = corners[0] - plane.normal * plane.distance(corners[0]);
  const double reach = length(box.size()) + 4 * margin;
  const bool is_upright = dominant_axis(plane.normal) != 2;
  const Vec3 across = normalized(cross(plane.normal, is_upright ? Vec3{0, 0, 1} : Vec3{1, 0, 0})) * reach;
  const Vec3 up = cross(plane.normal, across);
  piece.corners = corners.size() == 2
                      ? Corners{center - across, center + across}
                      : Corners{center - across - up, center + across - up, center + across + up, center - across + up};
  for (const Plane& side : piece.sides) piece.corners = cut_corners(std::move(piece.corners), side, 0).front;
  return piece;
}

/// A segment, or triangles.
std::vector<Corners> convex_parts(const Door& door, std::uint32_t dimensions) {
  const auto fault = [&](const char* cause) { return Error({}, fmt::format("door \"{}\"", door.name), cause); };
  if (!std::ranges::all_of(door.corners, is_finite<double>)) throw fault("a number is not finite");
  if (dimensions == 2) {
    if (door.corners.size() != 2) throw fault("in 2D a door is given by its two ends");
    const Corners ends{{door.corners[0].x, door.corners[0].y, 0}, {door.corners[1].x, door.corners[1].y, 0}};
    if (ends[0] == ends[1]) throw fault("it has no length");
    return {ends};
  }
  if (door.corners.size() < 3) throw fault("in 3D a door needs at least three corners");
  Mesh polygon;
  polygon.positions = door.corners;
  for (std::uint32_t i = 0; i < door.corners.size(); ++i) polygon.corners.push_back(i);
  polygon.end_face();
  const Mesh triangles = triangulate(polygon);
  if (triangles.face_count() == 0) throw fault("it has no area");
  std::vector<Corners> parts(triangles.face_count());
  for (std::size_t i = 0; i < triangles.corners.size(); ++i)
    parts[i / 3].push_back(triangles.positions[triangles.corners[i]]);
  return parts;
}

class DoorCollector {
 public:
  explicit DoorCollector(const TreeView& tree) : tree_(tree) {}

  void add_objects() {
    std::vector<std::uint32_t> door_of_object(tree_.objects.size(), kNone);
    for (std::uint32_t object = 0; object < tree_.objects.size(); ++object) {
      const std::string_view name = tree_.text(tree_.objects[object]);
      if (is_door_name(name)) door_of_object[object] = door_named(name, object);
    }
    for (const Fragment& fragment : tree_.fragments) {
      const std::uint32_t object = tree_.face_of(fragment).object;
      if (object == kNone || door_of_object[object] == kNone) continue;
      // A passable face has a fragment for each side, and one is enough.
      if (tree_.is_passable(fragment) && fragment.plane % 2 != 0) continue;
      Corners corners;
      for (const Vec3f vertex : tree_.vertices_of(fragment)) corners.push_back(vertex.as<double>());
      add_piece(door_of_object[object], tree_.plane(fragment.plane), corners);
    }
  }

  void add_polygon(const Door& door) {
    for (Corners& part : convex_parts(door, tree_.info.dimensions)) {
      for (Vec3& corner : part) corner = tree_.to_local(corner);
      const Vec3 normal = normalized(cross(part[1] - part[0], part.size() == 2 ? Vec3{0, 0, 1} : part[2] - part[0]));
      const std::uint32_t index = door_named(door.name, kNone);
      if (normal != Vec3{}) add_piece(index, Plane::through(part[0], normal), part);
    }
  }

  DoorShapes take() { return std::move(shapes_); }

 private:
  std::uint32_t door_named(std::string_view name, std::uint32_t object) {
    const auto [entry, is_new] = numbers_.try_emplace(name, static_cast<std::uint32_t>(numbers_.size()));
    if (is_new) shapes_.records.push_back({keep_text(shapes_.texts, name), object});
    return entry->second;
  }

  void add_piece(std::uint32_t door, const Plane& plane, const Corners& corners) {
    shapes_.pieces.push_back(grown_piece(door, plane, corners, detail::sight_margin(tree_)));
  }

  const TreeView& tree_;
  std::map<std::string_view, std::uint32_t> numbers_;
  DoorShapes shapes_;
};

}  // namespace

DoorShapes door_shapes(const TreeView& tree, std::span<const Door> doors) {
  DoorCollector collector(tree);
  collector.add_objects();
  for (const Door& door : doors) collector.add_polygon(door);
  return collector.take();
}

}  // namespace partita
