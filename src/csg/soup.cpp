#include "csg/soup.h"

#include <bitset>
#include <unordered_map>

#include "base/distinct.h"
#include "csg/blur.h"
#include "csg/spots.h"
#include "geom/face_splitter.h"
#include "partita/error.h"

namespace partita::csg {
namespace {

/// Whether a face is flat and convex, and has so many corners that its fan would be a bundle of slivers.
bool is_worth_halving(const Mesh& mesh, const Grid& grid, std::span<const std::uint32_t> face) {
  if (face.size() <= 16) return false;
  const auto at = [&](std::uint32_t corner) { return grid.snap(mesh.positions[face[corner]]); };
  const auto size = static_cast<std::uint32_t>(face.size());
  const Vec3 normal = triangle_normal(at(0), at(size / 3), at(2 * size / 3)).as<double>();
  if (normal == Vec3{}) return false;
  const Plane plane = Plane::through(at(0).as<double>(), normalized(normal));
  bool fits = true;
  for (const bool is_halved : {false, true}) {
    for_each_convex_triangle(size, is_halved, [&](const Triple& corners) {
      fits = fits && std::abs(plane.distance(at(corners[1]).as<double>())) <= kSnappedBend &&
             dot(triangle_normal(at(corners[0]), at(corners[1]), at(corners[2])).as<double>(), normal) > 0;
    });
  }
  return fits;
}

}  // namespace

void add_positions(const Soup& soup, std::span<const Vec3> fine, std::vector<Vec3>& positions) {
  const std::size_t first = positions.size();
  for (const Vec3 point : fine) positions.push_back(soup.grid.to_world(point * (1 / kFinePerStep)));
  for (int axis = 0; axis < 3; ++axis) {
    std::unordered_map<std::int32_t, std::vector<std::size_t>> on_steps;
    // Most points of the soup need not be looked up.
    std::bitset<1 << 16> is_wanted;
    const auto bit_of = [&](std::int32_t step) {
      return mix_bits(static_cast<std::uint32_t>(step)) % is_wanted.size();
    };
    for (std::size_t i = 0; i < fine.size(); ++i) {
      const auto step = static_cast<std::int32_t>(fine[i][axis] / kFinePerStep);
      if (step * kFinePerStep != fine[i][axis]) continue;
      on_steps[step].push_back(first + i);
      is_wanted.set(bit_of(step));
    }
    for (std::size_t point = 0; point < soup.points.size() && !on_steps.empty(); ++point) {
      if (!is_wanted[bit_of(soup.points[point][axis])]) continue;
      if (const auto found = on_steps.extract(soup.points[point][axis])) {
        for (const std::size_t place : found.mapped()) positions[place][axis] = soup.positions[point][axis];
      }
    }
  }
}

Soup soup_of(std::span<const Operand> operands) {
  Box box;
  std::size_t triangles = 0;
  // Positions that no face uses may be anywhere.
  std::vector<std::vector<std::uint32_t>> used_as;
  std::vector<const Vec3*> used;
  for (const Operand& operand : operands) {
    std::vector<std::uint32_t>& places = used_as.emplace_back(operand.mesh.positions.size(), kNone);
    for (const std::uint32_t position : operand.mesh.corners) places[position] = 0;
    for (std::size_t position = 0; position < places.size(); ++position) {
      if (places[position] == kNone) continue;
      places[position] = static_cast<std::uint32_t>(used.size());
      box.add(*used.emplace_back(&operand.mesh.positions[position]));
    }
    triangles += operand.mesh.corners.size() - std::min(2 * operand.mesh.face_count(), operand.mesh.corners.size());
  }
  if (std::max(triangles, used.size()) >= kNone / 8) throw Error("the operands have over 500 million triangles");

  const std::vector<std::vector<Vec3>> matched = matched_to_floats(operands, length(box.size()));
  for (std::size_t operand = 0; operand < operands.size(); ++operand) {
    for (std::size_t position = 0; position < matched[operand].size(); ++position) {
      if (const std::uint32_t place = used_as[operand][position]; place != kNone)
        box.add(*(used[place] = &matched[operand][position]));
    }
  }

  Soup soup{Grid(box)};
  const auto welded = find_distinct(used.size(), [&](std::size_t i) { return soup.grid.snap(*used[i]); });
  soup.points.assign(welded.values.begin(), welded.values.end());
  soup.positions.resize(soup.points.size());
  for (std::size_t i = used.size(); i-- > 0;) soup.positions[welded.ids[i]] = *used[i];

  soup.triangles.reserve(triangles);
  soup.origins.reserve(triangles);
  for (std::uint32_t operand = 0; operand < operands.size(); ++operand) {
    const Mesh& mesh = operands[operand].mesh;
    FaceSplitter splitter(mesh, soup.grid, {.allowed = false});
    for (std::uint32_t face = 0; face < mesh.face_count(); ++face) {
      const auto add = [&](const Triple& corners) {
        const auto point = [&](std::size_t i) { return welded.ids[used_as[operand][mesh.corners[corners[i]]]]; };
        const Triple points = {point(0), point(1), point(2)};
        if (triangle_normal(soup.points[points[0]], soup.points[points[1]], soup.points[points[2]]) == GridVector{})
          return;
        soup.triangles.push_back(points);
        soup.origins.push_back({{operand, face}, corners});
      };
      if (const std::uint32_t first = mesh.face_starts[face]; mesh.face_starts[face + 1] == first + 3) {
        add({first, first + 1, first + 2});
      } else if (is_worth_halving(mesh, soup.grid, mesh.face(face))) {
        for_each_convex_triangle(mesh.face_starts[face + 1] - first, true, [&](const Triple& corners) {
          add({first + corners[0], first + corners[1], first + corners[2]});
        });
      } else {
        splitter.split(face, [&](const FacePiece& piece) {
          add({piece.corners[0], piece.corners[1], piece.corners[2]});
        });
      }
    }
  }
  return soup;
}

}  // namespace partita::csg
