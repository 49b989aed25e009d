// Boxes, spheres, cylinders and extrusions.
#include "csg/boolean.h"
#include "csg/region_faces.h"
#include "csg/spots.h"
#include "geom/turns.h"
#include "partita/error.h"
#include "partita/outlines.h"

namespace partita {
namespace {

void require_sizes(std::initializer_list<double> sizes) {
  if (!std::ranges::all_of(sizes, [](double size) { return size > 0 && std::isfinite(size); }))
    throw Error("each size of a solid must be a positive number");
}

std::vector<Vec2> circle_of(double radius, std::uint32_t segments) {
  if (segments < 3 || segments > 8192) throw Error("a round solid must have from 3 to 8,192 segments");
  std::vector<Vec2> circle;
  for (std::uint32_t i = 0; i < segments; ++i) circle.push_back(point_on_circle(1.0 * i / segments) * radius);
  return circle;
}

/// The outlines must not cross.
Mesh prism_of(const Outlines& outlines, double bottom, double top) {
  Mesh mesh;
  std::vector<csg::Edge> edges;
  Box box;
  for (const std::vector<Vec2>& loop : outlines) {
    const auto first = static_cast<std::uint32_t>(edges.size());
    for (std::uint32_t i = 0; i < loop.size(); ++i) {
      edges.push_back({first + i, first + (i + 1 == loop.size() ? 0 : i + 1), 0});
      mesh.positions.insert(mesh.positions.end(), {{loop[i].x, loop[i].y, bottom}, {loop[i].x, loop[i].y, top}});
      box.add(Vec3{loop[i].x, loop[i].y, 0});
    }
  }
  if (edges.empty()) return mesh;
  const Grid grid(box);
  std::vector<Vec3> fine;
  for (const csg::Edge& edge : edges) {
    fine.push_back(grid.to_steps(mesh.positions[2 * edge.from] - Vec3{0, 0, bottom}) * csg::kFinePerStep);
    mesh.corners.insert(mesh.corners.end(), {2 * edge.from, 2 * edge.to, 2 * edge.to + 1, 2 * edge.from + 1});
    mesh.end_face();
  }
  csg::RegionFiller filler(fine);
  filler.fill(edges, {0, 0, 1}, false);
  std::vector<std::uint32_t> face;
  filler.for_each_face([&](std::uint32_t edge) { face.push_back(2 * edge); },
                       [&] {
                         mesh.corners.insert(mesh.corners.end(), face.rbegin(), face.rend());
                         mesh.end_face();
                         for (const std::uint32_t corner : std::exchange(face, {})) mesh.corners.push_back(corner + 1);
                         mesh.end_face();
                       });
  return mesh;
}

}  // namespace

Solid Solid::box(Vec3 min, Vec3 max) {
  require_sizes({max.x - min.x, max.y - min.y, max.z - min.z});
  return Solid(Shape{{prism_of({{{min.x, min.y}, {max.x, min.y}, {max.x, max.y}, {min.x, max.y}}}, min.z, max.z)}});
}

Solid Solid::cylinder(double radius, double height, std::uint32_t segments) {
  require_sizes({radius, height});
  return Solid(Shape{{prism_of({circle_of(radius, segments)}, 0, height)}});
}

Solid Solid::extrusion(std::span<const std::vector<Vec2>> outlines, double height) {
  require_sizes({height});
  const std::array operands = {Outlines(outlines.begin(), outlines.end())};
  return Solid(Shape{{prism_of(combine(Operation::kUnion, operands), 0, height)}});
}

Solid Solid::sphere(double radius, std::uint32_t segments) {
  require_sizes({radius});
  const std::vector<Vec2> circle = circle_of(1, segments);
  const std::uint32_t bands = (segments + 3) / 4 * 2;
  Mesh mesh;
  mesh.positions = {{0, 0, -radius}, {0, 0, radius}};
  for (std::uint32_t ring = 1; ring < bands; ++ring) {
    const Vec2 place = point_on_circle(0.5 * ring / bands - 0.25) * radius;
    for (const Vec2 way : circle) mesh.positions.push_back({way.x * place.x, way.y * place.x, place.y});
  }
  const auto at = [&](std::uint32_t ring, std::uint32_t step) {
    return ring % bands == 0 ? ring / bands : 2 + (ring - 1) * segments + step % segments;
  };
  for (std::uint32_t band = 0; band < bands; ++band) {
    for (std::uint32_t step = 0; step < segments; ++step) {
      if (band > 0) mesh.corners.push_back(at(band, step));
      mesh.corners.insert(mesh.corners.end(), {at(band, step + 1), at(band + 1, step + 1)});
      if (band + 1 < bands) mesh.corners.push_back(at(band + 1, step));
      mesh.end_face();
    }
  }
  return Solid(Shape{{std::move(mesh)}});
}

}  // namespace partita
