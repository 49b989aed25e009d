#include "csg/rounding.h"

#include <fmt/format.h>

#include "base/distinct.h"
#include "base/floats.h"
#include "base/groups.h"
#include "csg/edges.h"
#include "csg/refusals.h"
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

/// Or their number, if all are sound.
std::size_t first_flat(const Faces& faces, std::span<const Vec3> positions) {
  std::size_t face = 0;
  while (face < faces.size() && is_sound(faces[face], positions)) ++face;
  return face;
}

void mark_corners(std::span<const Corner> corners, std::span<std::uint8_t> marks) {
  for (const Corner corner : corners) marks[corner.point] = 1;
}

/// Welds points that are equal, and the ends of each edge that is shorter than `limit`, or in a flat face `flat_limit`.
/// Marks each point that took in another, and the corners of each face that is left flat.
void weld(Faces& faces, std::span<const Vec3> positions, double limit, double flat_limit,
          std::span<std::uint8_t> marks) {
  const auto equal = find_distinct(positions.size(), [&](std::size_t i) { return positions[i] + Vec3{}; });
  Groups groups(equal.values.size());
  bool joins = equal.values.size() < positions.size();
  for (std::size_t index = 0; index < faces.size(); ++index) {
    const std::span<const Corner> face = faces[index];
    const bool is_flat = !is_sound(face, positions);
    if (is_flat) mark_corners(face, marks);
    const double shortest = is_flat ? std::max(limit, flat_limit) : limit;
    std::uint32_t from = face.back().point;
    for (const Corner to : face) {
      if (const Vec3 edge = positions[to.point] - positions[from]; dot(edge, edge) < shortest * shortest) {
        groups.join(equal.ids[to.point], equal.ids[from]);
        joins = true;
      }
      from = to.point;
    }
  }
  if (!joins) return;
  std::vector<std::uint32_t> first_at(equal.values.size());
  for (auto i = static_cast<std::uint32_t>(positions.size()); i-- > 0;) first_at[equal.ids[i]] = i;
  for (std::size_t index = 0; index < faces.size(); ++index) {
    bool has_moved = false;
    for (Corner& corner : std::span(faces.corners).subspan(faces.starts[index], faces[index].size())) {
      const std::uint32_t point = first_at[groups.head_of(equal.ids[corner.point])];
      if (std::exchange(corner.point, point) == point) continue;
      marks[point] = 1;
      has_moved = true;
    }
    if (has_moved && !is_sound(faces[index], positions)) mark_corners(faces[index], marks);
  }
}

/// Moves out the faces that have a marked corner.
Faces take_marked(Faces& faces, std::span<const std::uint8_t> marks) {
  Faces taken;
  Faces rest;
  rest.reserve(faces.size(), faces.corners.size());
  std::size_t first = 0;
  for (std::size_t face = 0; face < faces.size(); ++face) {
    if (std::ranges::none_of(faces[face], [&](Corner corner) { return marks[corner.point] != 0; })) continue;
    if (first < face) rest.add(faces, first, face);
    taken.add(faces[face], faces.is_flipped(face));
    first = face + 1;
  }
  rest.add(faces, first, faces.size());
  faces = std::move(rest);
  return taken;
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

/// Only edges between marked points can have them.
Faces without_junctions(const Faces& faces, std::span<const Vec3> positions, std::span<const std::uint8_t> marks,
                        double tolerance) {
  std::vector<Edge> edges;
  for (std::uint32_t index = 0; index < faces.size(); ++index) {
    const std::span<const Corner> face = faces[index];
    for (std::size_t i = 0; i < face.size(); ++i)
      edges.push_back({face[i].point, face[(i + 1) % face.size()].point, index});
  }
  std::vector<std::uint32_t> loose = loose_edges(edges);
  std::erase_if(loose, [&](std::uint32_t edge) { return marks[edges[edge].from] == 0 || marks[edges[edge].to] == 0; });
  const std::vector<Junction> junctions = find_junctions(edges, loose, positions, tolerance);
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

Rounding::Rounding(Precision precision, std::span<const Vec3> positions, const Context& context)
    : precision_(precision) {
  if (precision == Precision::kDouble || positions.empty()) return;
  const Box box = box_of_corners(positions);
  const Vec3 reach = absolute(box.center() - pivot_for(box)) + box.size() * 0.5;
  gap_ = std::ldexp(0x1p-23, std::ilogb(reach[dominant_axis(reach)] + 0x1p-100));
  const double size = length(box.size());
  const std::string cause =
      fmt::format("so far from the origin, the floats of STL are {:.2g} apart; .obj, .ply and .glb do better", gap_);
  if (gap_ > size / 256) throw Error(cause);
  if (gap_ > 2e-5 * size) context.warn(cause);
}

void Rounding::apply(const Faces& fresh, const SliverRules& slivers, std::span<Vec3> positions, Faces& faces) const {
  const bool closes_slivers = has_sliver(fresh, positions, slivers.width);
  const bool is_sound_as_it_is = precision_ == Precision::kDouble && first_flat(faces, positions) == faces.size();
  if (is_sound_as_it_is && !closes_slivers) return;
  Box box;
  for (const std::uint32_t point : faces.points_used(positions.size())) box.add(positions[point]);
  if (precision_ != Precision::kDouble) {
    const Vec3 pivot = pivot_for(box);
    for (Vec3& position : positions) position = rounded_to_floats(position - pivot) + pivot;
  }
  // Only the faces at a marked point can need mending. Fresh ones may be the two sides of a skin.
  std::vector<std::uint8_t> marks(positions.size());
  mark_corners(fresh.corners, marks);
  if (closes_slivers) {
    const std::vector<std::uint8_t> movable = marks;
    if (is_sound_as_it_is) std::ranges::fill(marks, 0);
    close_slivers(faces, positions, slivers, movable, marks);
  }
  // Cutting a sliver can leave another that is flat, so each round is bolder, up to about a float's precision.
  const double size = length(box.size());
  constexpr int kMostRounds = 16;
  const double on_an_edge = 0x1p-44 * size;
  for (int round = 0;; ++round) {
    const double flat_limit = std::ldexp(size, std::min(4 * round - 36, -22));
    weld(faces, positions, round == 0 ? 2 * gap_ : 0, flat_limit, marks);
    const Faces taken = without_twins(without_flat_ones(take_marked(faces, marks), positions));
    const Faces mended = without_junctions(taken, positions, marks, on_an_edge);
    faces = interleaved(faces, mended);
    const std::size_t flat = first_flat(mended, positions);
    if (flat == mended.size()) return;
    if (round + 1 == kMostRounds) {
      throw Error(fmt::format("rounding leaves a face of no area {}; move an operand a little",
                              place_near(positions[mended[flat][0].point])));
    }
  }
}

}  // namespace partita::csg
