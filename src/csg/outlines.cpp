// Both a section and a 2D Boolean are what is kept of one large face in the plane z = 0.
#include "partita/outlines.h"

#include "base/distinct.h"
#include "csg/face_cutter.h"
#include "csg/refusals.h"
#include "csg/region_faces.h"
#include "geom/mesh_box.h"
#include "partita/error.h"

namespace partita {
namespace {

/// `bend` is in grid steps.
std::vector<Vec3> without_straight_corners(std::vector<Vec3> loop, double bend) {
  // The first in this order is a true corner.
  std::rotate(loop.begin(), std::ranges::min_element(loop, {}, [](Vec3 at) { return std::pair(at.x, at.y); }),
              loop.end());
  loop.push_back(loop[0]);
  std::vector<Vec3> corners = {loop[0]};
  for (std::size_t i = 1; i + 1 < loop.size(); ++i) {
    const Vec3 chord = loop[i + 1] - corners.back();
    if (length(cross(loop[i] - corners.back(), chord)) > bend * csg::kFinePerStep * length(chord))
      corners.push_back(loop[i]);
  }
  return corners;
}

Outlines outlines_at_ground(Operation operation, std::span<const Operand> operands, double bend) {
  const csg::Soup soup = csg::soup_of(operands);
  const double height = soup.grid.to_steps({}).z;
  if (soup.triangles.empty() || !(std::abs(height) < kGridLimit)) return {};
  const auto z = static_cast<std::int32_t>(round_to_integer(height));
  const std::array<GridPoint, 4> all_round = {{{-kGridLimit, -kGridLimit, z},
                                               {kGridLimit, -kGridLimit, z},
                                               {kGridLimit, kGridLimit, z},
                                               {-kGridLimit, kGridLimit, z}}};
  std::vector<std::uint32_t> crossing;
  for (std::uint32_t triangle = 0; triangle < soup.triangles.size(); ++triangle) {
    if (std::ranges::count_if(soup.corners_of(triangle), [&](GridPoint corner) { return corner.z > z; }) % 3 != 0)
      crossing.push_back(triangle);
  }
  std::vector<csg::OutlineEdge> kept;
  csg::FaceCutter(soup, {operation, operands, true}).add_outline(all_round, 0, crossing, {}, kept);

  const auto points =
      find_distinct(2 * kept.size(), [&](std::size_t i) { return i % 2 == 0 ? kept[i / 2].from : kept[i / 2].to; });
  std::vector<csg::Edge> edges;
  for (std::size_t i = 0; i < kept.size(); ++i) edges.push_back({points.ids[2 * i], points.ids[2 * i + 1], 0});
  csg::RegionFiller linker(points.values);
  linker.outline(edges, {0, 0, 1});
  std::vector<Vec3> loop;
  std::vector<Vec3> fine;
  Outlines outlines;
  linker.for_each_face([&](std::uint32_t edge) { loop.push_back(kept[edge].from); },
                       [&] {
                         const std::vector<Vec3> corners = without_straight_corners(std::exchange(loop, {}), bend);
                         if (corners.size() < 3) return;
                         outlines.emplace_back(corners.size());
                         fine.insert(fine.end(), corners.begin(), corners.end());
                       });
  std::vector<Vec3> positions;
  csg::add_positions(soup, fine, positions);
  for (auto next = positions.begin(); std::vector<Vec2> & corners : outlines) {
    for (Vec2& corner : corners) {
      corner = {next->x, next->y};
      ++next;
    }
  }
  return outlines;
}

}  // namespace

double area_of(const Outlines& outlines) {
  double sum = 0;
  for (const std::vector<Vec2>& loop : outlines) {
    for (std::size_t i = 2; i < loop.size(); ++i) sum += cross(loop[i - 1] - loop[0], loop[i] - loop[0]);
  }
  return sum / 2;
}

Outlines combine(Operation operation, std::span<const Outlines> operands) {
  if (operands.empty()) throw Error("a Boolean needs at least one operand");
  // Each edge stands as a triangle that meets the ground along it.
  std::vector<Mesh> fences(operands.size());
  std::vector<Operand> standing;
  standing.reserve(fences.size());
  for (const Mesh& fence : fences) standing.push_back({fence});
  Box box;
  for (std::size_t operand = 0; operand < operands.size(); ++operand) {
    for (const std::vector<Vec2>& loop : operands[operand]) {
      for (std::size_t i = 0; i < loop.size(); ++i) {
        const Vec3 from{loop[i].x, loop[i].y, 0};
        const Vec2 to = loop[(i + 1) % loop.size()];
        if (!is_finite(from)) csg::refuse(standing, operand, "", "a number is not finite");
        fences[operand].add_face({from, {to.x, to.y, 0}, from});
        box.add(from);
      }
    }
    const double size = length(box_of(fences[operand]).size());
    if (area_of(operands[operand]) < -1e-12 * size * size)
      csg::refuse(standing, operand, "", "it is inside out: it runs clockwise, so reverse it");
  }
  for (Mesh& fence : fences) {
    for (std::size_t top = 2; top < fence.positions.size(); top += 3) fence.positions[top].z = length(box.size()) / 4;
  }
  return outlines_at_ground(operation, standing, 2 / csg::kFinePerStep);
}

Outlines section(const Solid& solid, const SectionPlane& plane) {
  if (!solid.is_bounded()) throw Error("an unbounded solid has no section");
  const Vec3 z = cross(plane.x, plane.y);
  if (!(std::abs(length(plane.x) - 1) + std::abs(length(plane.y) - 1) + std::abs(dot(plane.x, plane.y)) < 1e-6) ||
      !is_finite(plane.origin))
    throw Error("the axes of a section must be at right angles and of length 1, and its origin finite");
  Mesh mesh;
  mesh.corners = solid.mesh().corners;
  mesh.face_starts = solid.mesh().face_starts;
  for (const Vec3 position : solid.mesh().positions) {
    const Vec3 offset = position - plane.origin;
    mesh.positions.push_back({dot(offset, plane.x), dot(offset, plane.y), dot(offset, z)});
  }
  return outlines_at_ground(Operation::kUnion, std::array{Operand{mesh}}, 2);
}

}  // namespace partita
