#include "csg/flats.h"

#include "base/distinct.h"
#include "base/groups.h"

namespace partita::csg {
namespace {

bool lies_in(const Soup& soup, std::uint32_t triangle, const Plane& plane, double blur) {
  const auto is_on = [&](GridPoint point) {
    return std::abs(plane.distance(point.as<double>())) <= kSnappedBend + blur;
  };
  return std::ranges::all_of(soup.corners_of(triangle), is_on) &&
         dot(soup.normal_of(triangle).as<double>(), plane.normal) > 0;
}

/// By the positions as they were given, and strictly: joining two that meet at any angle would change the shape.
bool are_level(const Soup& soup, std::uint32_t first, std::uint32_t second) {
  const auto at = [&](std::uint32_t triangle, std::size_t i) {
    return soup.positions[soup.triangles[triangle][i]] - soup.positions[soup.triangles[first][0]];
  };
  const Vec3 normal = cross(at(first, 1), at(first, 2));
  const double limit = dot(normal, normal) * soup.grid.step() * soup.grid.step() / 256;
  for (std::size_t i = 0; i < 3; ++i) {
    if (const double height = dot(normal, at(second, i)); height * height > limit) return false;
  }
  return dot(normal, soup.normal_of(second).as<double>()) > 0;
}

/// Whether the first one's material and the rest, carried on over its plane, give the second's.
bool look_alike(const Mesh& mesh, const Soup::Origin& first, const Soup::Origin& second) {
  if (!mesh.face_materials.empty() && mesh.face_materials[first.source.face] != mesh.face_materials[second.source.face])
    return false;
  const auto is_even = [&](const auto& values) {
    const auto is_same = [&](std::uint32_t corner) { return values[corner] == values[first.corners[0]]; };
    return values.empty() ||
           (std::ranges::all_of(first.corners, is_same) && std::ranges::all_of(second.corners, is_same));
  };
  const auto from_first = [&](std::uint32_t corner) {
    return mesh.positions[mesh.corners[corner]] - mesh.positions[mesh.corners[first.corners[0]]];
  };
  const auto continues_texture = [&](std::uint32_t corner) {
    const auto step_to = [&](std::uint32_t other) { return mesh.texcoords[other] - mesh.texcoords[first.corners[0]]; };
    const Vec3 normal = cross(from_first(first.corners[1]), from_first(first.corners[2]));
    const auto share = [&](std::uint32_t a, std::uint32_t b) {
      return static_cast<float>(dot(cross(from_first(a), from_first(b)), normal) / dot(normal, normal));
    };
    return length(step_to(first.corners[1]) * share(corner, first.corners[2]) +
                  step_to(first.corners[2]) * share(first.corners[1], corner) - step_to(corner)) < 1e-5F;
  };
  return is_even(mesh.normals) && is_even(mesh.colors) &&
         (mesh.texcoords.empty() || std::ranges::all_of(second.corners, continues_texture));
}

class FlatFinder {
 public:
  FlatFinder(const Soup& soup, std::span<const std::uint32_t> triangles)
      : soup_(soup), triangles_(triangles), groups_(triangles.size()) {
    for (std::uint32_t i = 1; i < triangles.size(); ++i) {
      if (soup.origins[triangles[i - 1]].source == soup.origins[triangles[i]].source) groups_.join(i - 1, i);
    }
  }

  void join_level_neighbours(std::span<const Operand> operands) {
    for_each_alike_pair(
        operands, [&](std::uint32_t a, std::uint32_t b) { return are_level(soup_, a, b); },
        [&](std::uint32_t side, std::uint32_t other) { groups_.join(other / 3, side / 3); });
  }

  /// Where the result will be rounded anyway. The plane of a sliver says nothing, so each flat spreads from its largest
  /// triangle.
  void spread_flats(std::span<const Operand> operands, double blur, Flats& flats) const {
    std::vector<std::uint32_t> across(3 * triangles_.size(), kNone);
    for_each_alike_pair(
        operands, [](std::uint32_t /*a*/, std::uint32_t /*b*/) { return true; },
        [&](std::uint32_t side, std::uint32_t other) {
          across[side] = other / 3;
          across[other] = side / 3;
        });
    std::vector<std::pair<double, std::uint32_t>> seeds;
    for (std::uint32_t i = 0; i < triangles_.size(); ++i)
      seeds.emplace_back(-length(soup_.normal_of(triangles_[i]).as<double>()), i);
    std::ranges::sort(seeds);
    std::vector<std::uint32_t> waiting;
    for (const std::pair<double, std::uint32_t>& seed : seeds) {
      if (flats.of_triangle[seed.second] != kNone) continue;
      const std::uint32_t own = triangles_[seed.second];
      const Plane plane =
          Plane::through(soup_.corners_of(own)[0].as<double>(), normalized(soup_.normal_of(own).as<double>()));
      const auto flat = static_cast<std::uint32_t>(flats.normals.size());
      flats.normals.push_back(plane.normal);
      flats.of_triangle[seed.second] = flat;
      for (waiting = {seed.second}; !waiting.empty();) {
        const std::uint32_t from = waiting.back();
        waiting.pop_back();
        for (const std::uint32_t next : std::span(across).subspan(3 * from, 3)) {
          if (next == kNone || flats.of_triangle[next] != kNone || !lies_in(soup_, triangles_[next], plane, blur))
            continue;
          flats.of_triangle[waiting.emplace_back(next)] = flat;
        }
      }
    }
  }

  /// Gives a flat to those triangles that have none and whose group proves to be one.
  void add_flat_groups(Flats& flats) {
    std::vector<Vec3> normals(triangles_.size());
    for (std::uint32_t i = 0; i < triangles_.size(); ++i) {
      Vec3& sum = normals[groups_.head_of(i)];
      sum = sum + soup_.normal_of(triangles_[i]).as<double>();
    }
    for (std::uint32_t i = 0; i < triangles_.size(); ++i) {
      const std::uint32_t head = groups_.head_of(i);
      if (head == i) normals[i] = normalized(normals[i]);
      const Vec3 point = soup_.corners_of(triangles_[head])[0].as<double>();
      if (!lies_in(soup_, triangles_[i], Plane::through(point, normals[head]), 0)) normals[head] = {};
    }
    for (std::uint32_t i = 0; i < triangles_.size(); ++i) {
      const std::uint32_t head = groups_.head_of(i);
      if (flats.of_triangle[i] != kNone || normals[head] == Vec3{}) continue;
      flats.of_triangle[i] = head == i ? static_cast<std::uint32_t>(flats.normals.size()) : flats.of_triangle[head];
      if (head == i) flats.normals.push_back(normals[i]);
    }
  }

 private:
  /// Calls `visit(side, other side)`, three to a triangle, for each edge between two that fit and look alike.
  template <class Fit, class Visit>
  void for_each_alike_pair(std::span<const Operand> operands, Fit fit, Visit visit) const {
    const auto edges = find_distinct(3 * triangles_.size(), [&](std::size_t i) {
      const Triple& points = soup_.triangles[triangles_[i / 3]];
      const auto [low, high] = std::minmax(points[i % 3], points[(i + 1) % 3]);
      return Triple{low, high, soup_.operand_of(triangles_[i / 3])};
    });
    std::vector<std::uint32_t> latest(edges.values.size(), kNone);
    for (std::uint32_t side = 0; side < edges.ids.size(); ++side) {
      const std::uint32_t other = std::exchange(latest[edges.ids[side]], side);
      if (other == kNone) continue;
      const std::uint32_t a = triangles_[other / 3];
      const std::uint32_t b = triangles_[side / 3];
      if (fit(a, b) && (soup_.origins[a].source == soup_.origins[b].source ||
                        look_alike(operands[soup_.operand_of(a)].mesh, soup_.origins[a], soup_.origins[b])))
        visit(side, other);
    }
  }

  const Soup& soup_;
  std::span<const std::uint32_t> triangles_;
  Groups groups_;
};

}  // namespace

Flats find_flats(std::span<const Operand> operands, const Soup& soup, std::span<const std::uint32_t> triangles,
                 bool merges_faces, double blur) {
  Flats flats{std::vector<std::uint32_t>(triangles.size(), kNone), {}};
  const auto is_unfinished = [&] { return std::ranges::find(flats.of_triangle, kNone) != flats.of_triangle.end(); };
  if (merges_faces && blur > 0) {
    FlatFinder(soup, triangles).spread_flats(operands, blur, flats);
  } else if (merges_faces) {
    FlatFinder finder(soup, triangles);
    finder.join_level_neighbours(operands);
    finder.add_flat_groups(flats);
  }
  if (is_unfinished()) FlatFinder(soup, triangles).add_flat_groups(flats);
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    if (flats.of_triangle[i] != kNone) continue;
    flats.of_triangle[i] = static_cast<std::uint32_t>(flats.normals.size());
    flats.normals.push_back(normalized(soup.normal_of(triangles[i]).as<double>()));
  }
  return flats;
}

}  // namespace partita::csg
