#include "csg/faces.h"

#include <fmt/format.h>

#include "base/distinct.h"
#include "base/floats.h"
#include "base/groups.h"
#include "csg/edges.h"
#include "geom/corners.h"
#include "partita/error.h"

namespace partita::csg {
namespace {

using Corner = Faces::Corner;

bool has_area(Vec3 a, Vec3 b, Vec3 c) {
  // A reader may take its differences from any corner.
  const Vec3 normal = absolute(cross(b - a, c - a));
  return normal.x + normal.y + normal.z > 0x1p-49 * (dot(b - a, b - a) + dot(c - a, c - a));
}

bool is_sound(std::span<const Corner> face, std::span<const Vec3> positions) {
  for (std::size_t i = 2; i < face.size(); ++i) {
    if (!has_area(positions[face[0].point], positions[face[i - 1].point], positions[face[i].point])) return false;
  }
  return true;
}

bool are_sound(const Faces& faces, std::span<const Vec3> positions) {
  std::size_t face = 0;
  while (face < faces.size() && is_sound(faces[face], positions)) ++face;
  return face == faces.size();
}

/// Welds points that are equal, and the ends of each edge that is shorter than `limit`, or in a flat face `flat_limit`.
void weld(Faces& faces, std::span<const Vec3> positions, double limit, double flat_limit) {
  const auto equal = find_distinct(positions.size(), [&](std::size_t i) { return positions[i] + Vec3{}; });
  Groups groups(equal.values.size());
  for (std::size_t index = 0; index < faces.size(); ++index) {
    const std::span<const Corner> face = faces[index];
    const double shortest = is_sound(face, positions) ? limit : std::max(limit, flat_limit);
    for (std::size_t i = 0; i < face.size(); ++i) {
      const std::uint32_t to = face[(i + 1) % face.size()].point;
      if (length(positions[to] - positions[face[i].point]) < shortest)
        groups.join(equal.ids[to], equal.ids[face[i].point]);
    }
  }
  std::vector<std::uint32_t> first_at(equal.values.size());
  for (auto i = static_cast<std::uint32_t>(positions.size()); i-- > 0;) first_at[equal.ids[i]] = i;
  for (Corner& corner : faces.corners) corner.point = first_at[groups.head_of(equal.ids[corner.point])];
}

/// Drops triangles that welding has left back to back.
Faces without_twins(const Faces& faces) {
  std::vector<Edge> far_edges;
  std::vector<std::uint32_t> lowest;
  for (std::uint32_t index = 0; index < faces.size(); ++index) {
    const std::span<const Corner> face = faces[index];
    const auto first = static_cast<std::size_t>(std::ranges::min_element(face, {}, &Corner::point) - face.begin());
    far_edges.push_back({face[(first + 1) % face.size()].point, face[(first + 2) % face.size()].point, index});
    lowest.push_back(face.size() == 3 ? face[first].point : ~index);
  }
  Faces kept;
  for (const std::uint32_t index : loose_edges(far_edges, lowest)) kept.add(faces[index], faces.is_flipped(index));
  return kept;
}

/// The same surface in faces that have area, but for the T-junctions that dropping the others leaves.
Faces without_flat_ones(const Faces& faces, std::span<const Vec3> positions) {
  Faces kept;
  for (std::size_t index = 0; index < faces.size(); ++index) {
    const std::span<const Corner> face = faces[index];
    if (is_sound(face, positions)) {
      kept.add(face, faces.is_flipped(index));
      continue;
    }
    for (std::size_t i = 2; i < face.size(); ++i) {
      const std::array triangle = {face[0], face[i - 1], face[i]};
      if (is_sound(triangle, positions)) kept.add(triangle, faces.is_flipped(index));
    }
  }
  return kept;
}

Faces without_junctions(const Faces& faces, std::span<const Vec3> positions, double tolerance) {
  std::vector<Edge> edges;
  for (std::uint32_t index = 0; index < faces.size(); ++index) {
    const std::span<const Corner> face = faces[index];
    for (std::size_t i = 0; i < face.size(); ++i)
      edges.push_back({face[i].point, face[(i + 1) % face.size()].point, index});
  }
  const std::vector<Junction> junctions = find_junctions(edges, loose_edges(edges), positions, tolerance);
  Faces result;
  auto junction = junctions.begin();
  for (std::size_t index = 0; index < faces.size(); ++index) {
    const std::span<const Corner> face = faces[index];
    if (junction == junctions.end() || junction->edge >= faces.starts[index + 1]) {
      result.add(face, faces.is_flipped(index));
      continue;
    }
    std::vector<std::array<Corner, 3>> triangles;
    for (std::size_t i = 2; i < face.size(); ++i) triangles.push_back({face[0], face[i - 1], face[i]});
    // Each junction halves the triangle that has what is left of its edge.
    for (; junction != junctions.end() && junction->edge < faces.starts[index + 1]; ++junction) {
      const bool goes_on = junction != junctions.begin() && junction[-1].edge == junction->edge;
      const std::uint32_t from = goes_on ? junction[-1].point : edges[junction->edge].from;
      for (std::size_t place = 3 * triangles.size(); place-- > 0;) {
        std::array<Corner, 3>& triangle = triangles[place / 3];
        if (triangle[place % 3].point != from || triangle[(place + 1) % 3].point != edges[junction->edge].to) continue;
        std::array<Corner, 3> rest = triangle;
        rest[place % 3].point = triangle[(place + 1) % 3].point = junction->point;
        triangles.push_back(rest);
        break;
      }
    }
    for (const std::array<Corner, 3>& triangle : triangles) result.add(triangle, faces.is_flipped(index));
  }
  return result;
}

}  // namespace

double rounding_for(Precision precision, std::span<const Vec3> positions, const Context& context) {
  if (precision == Precision::kDouble || positions.empty()) return 0;
  const Box box = box_of_corners(positions);
  const Vec3 pivot = precision == Precision::kFloat ? Vec3{} : pivot_for_floats(box);
  const Vec3 reach = absolute(box.center() - pivot) + box.size() * 0.5;
  const double gap = std::ldexp(0x1p-23, std::ilogb(reach[dominant_axis(reach)] + 0x1p-100));
  const double size = length(box.size());
  const std::string cause =
      fmt::format("so far from the origin, the floats of STL are {:.2g} apart; .obj, .ply and .glb do better", gap);
  if (gap > size / 256) throw Error(cause);
  if (gap > 2e-5 * size) context.warn(cause);
  return gap;
}

void round_faces(Precision precision, double blur, std::span<Vec3> positions, Faces& faces) {
  const auto box_of_faces = [&] {
    Box box;
    for (const Corner corner : faces.corners) box.add(positions[corner.point]);
    return box;
  };
  if (precision != Precision::kDouble) {
    const Vec3 pivot = precision == Precision::kFloat ? Vec3{} : pivot_for_floats(box_of_faces());
    for (Vec3& position : positions) position = rounded_to_floats(position - pivot) + pivot;
  } else if (are_sound(faces, positions)) {
    return;
  }
  // Cutting a sliver can leave another that is flat, so each round is bolder, up to about a float's precision.
  const double size = length(box_of_faces().size());
  for (int round = 0; round == 0 || (round < 16 && !are_sound(faces, positions)); ++round) {
    weld(faces, positions, round == 0 ? 2 * blur : 0, std::ldexp(size, std::min(4 * round - 36, -22)));
    faces = without_junctions(without_twins(without_flat_ones(faces, positions)), positions, 0x1p-44 * size);
  }
}

}  // namespace partita::csg
