// Judging solids by brute force, and making awkward ones.
#pragma once

#include <map>
#include <numbers>

#include "partita/mesh_files.h"
#include "partita/solid.h"
#include "support/shapes.h"

namespace partita::test {

/// PARTITA_SEED_ROUNDS makes the seeded tests that many times longer.
inline unsigned rounds_of_seeds() {
  const char* rounds = std::getenv("PARTITA_SEED_ROUNDS");
  return rounds == nullptr ? 1 : static_cast<unsigned>(std::stoul(rounds));
}

/// Edges with no partner between the same two positions, and triangles of a face's fan that have no area.
inline std::size_t faults_of(const Mesh& mesh) {
  std::size_t faults = 0;
  std::map<std::array<double, 6>, int> surplus;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const auto at = [&](std::size_t corner) {
      return mesh.positions[mesh.face(face)[corner % mesh.face(face).size()]];
    };
    for (std::size_t i = 0; i < mesh.face(face).size(); ++i) {
      const Vec3 a = at(i);
      const Vec3 b = at(i + 1);
      ++surplus[{a.x, a.y, a.z, b.x, b.y, b.z}];
      --surplus[{b.x, b.y, b.z, a.x, a.y, a.z}];
      faults += i + 2 < mesh.face(face).size() && cross(b - at(0), at(i + 2) - at(0)) == Vec3{} ? 1 : 0;
    }
  }
  return faults +
         static_cast<std::size_t>(std::ranges::count_if(surplus, [](const auto& edge) { return edge.second > 0; }));
}

/// From the solid angles of the faces (Van Oosterom and Strackee 1983).
inline long winding_at(const Mesh& mesh, Vec3 point) {
  double sum = 0;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const auto way = [&](std::size_t corner) { return normalized(mesh.positions[mesh.face(face)[corner]] - point); };
    for (std::size_t i = 2; i < mesh.face(face).size(); ++i) {
      const std::array<Vec3, 3> ways = {way(0), way(i - 1), way(i)};
      sum += std::atan2(dot(ways[0], cross(ways[1], ways[2])),
                        1 + dot(ways[0], ways[1]) + dot(ways[1], ways[2]) + dot(ways[2], ways[0]));
    }
  }
  return std::lround(sum / (2 * std::numbers::pi));
}

/// Tetrahedra with corners among a few whole numbers, so that they touch in every way. Each is then shaken a little.
inline Mesh lattice_tetrahedra(std::mt19937& random, int count, double shake = 0) {
  Mesh mesh;
  while (mesh.face_count() < 4 * static_cast<std::size_t>(count)) {
    std::array<Vec3, 4> at;
    for (Vec3& corner : at) corner = Vector3<std::uint64_t>{random() % 4, random() % 4, random() % 4}.as<double>();
    if (dot(cross(at[1] - at[0], at[2] - at[0]), at[3] - at[0]) <= 0) continue;
    for (Vec3& corner : at) corner = corner + random_point(random, 1) * shake;
    for (const auto& [a, b, c] : {std::array{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}})
      mesh.add_face({at[a], at[b], at[c]});
  }
  return mesh;
}

inline Solid combined(Operation operation, const Mesh& a, const Mesh& b, const CsgOptions& options = {},
                      const Context& context = {}) {
  return combine(operation, std::array{Operand{a}, Operand{b}}, options, context);
}

/// A ball, a box or a rod, turned any way, near the surface of a ball of radius 10.
inline Solid random_tool(std::mt19937& random) {
  const std::array tools = {Solid::sphere(2, 12), Solid::box({-2, -1, -1}, {2, 1, 1}), Solid::cylinder(1, 4, 10)};
  const Solid& tool = tools[random() % 3];
  const Solid turned = tool.rotated(random_point(random, 1), 37);
  return turned.translated(normalized(random_point(random, 1)) * 10);
}

inline Solid saved_and_read(const Solid& solid, const std::filesystem::path& path) {
  write_solid(path, solid);
  return Solid(read_mesh(path));
}

}  // namespace partita::test
