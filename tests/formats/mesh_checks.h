// What the tests of mesh files share.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <ostream>
#include <random>

#include "partita/mesh_files.h"
#include "support/files.h"

namespace partita::test {

using Points = std::vector<Vec3>;

inline Points corner_points(const Mesh& mesh) {
  Points points;
  for (const std::uint32_t corner : mesh.corners) points.push_back(mesh.positions[corner]);
  return points;
}

inline double enclosed_volume(const Mesh& mesh) {
  double sum = 0;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const auto at = [&](std::size_t corner) { return mesh.positions[mesh.face(face)[corner]]; };
    for (std::size_t i = 2; i < mesh.face(face).size(); ++i) sum += dot(at(0), cross(at(i - 1), at(i)));
  }
  return sum / 6;
}

/// By index: each edge has a partner that runs the other way.
inline bool edges_pair_up(const Mesh& mesh) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    std::uint32_t from = mesh.face(face).back();
    for (const std::uint32_t to : mesh.face(face)) {
      balance[std::minmax(from, to)] += from < to ? 1 : -1;
      from = to;
    }
  }
  return std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; });
}

/// Triangles and flat quads with every attribute. Some faces have no material, and some no object.
inline Mesh random_painted_mesh(std::size_t face_count, Vec3 offset = {}) {
  std::mt19937 random(7);
  const auto share = [&] { return std::uniform_real_distribution<float>()(random); };
  const auto point = [&] { return offset + Vec3{share(), share(), share()} * (1.0 / 3); };
  Mesh mesh;
  mesh.materials = {{"red brick", {0.5F, 0.1F, 0, 1}, {}, "maps/red brick.png"},
                    {"glass", {0, 0, 1, 0.25F}, {2, 1, 0}}};
  mesh.objects = {"Wall #1", "t\xc3\xbcr"};
  for (std::size_t face = 0; face < face_count; ++face) {
    const Vec3 a = point();
    if (face % 2 == 0) {
      mesh.add_face({a, point(), point()});
    } else {
      mesh.add_face({a, a + Vec3{1, 0, 0}, a + Vec3{1, 1, 0}, a + Vec3{0, 1, 0}});
    }
    mesh.face_materials.push_back(face % 3 == 2 ? kNone : face % 3);
    mesh.face_objects.push_back(face / 2 % 3 == 2 ? kNone : face / 2 % 3);
  }
  for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
    mesh.normals.push_back(normalized(Vec3f{share(), share(), 1}));
    mesh.texcoords.push_back({share(), share()});
    mesh.colors.push_back({share(), share(), share(), 1});
  }
  return mesh;
}

MATCHER_P(IsNearColor, tolerance, "") {
  const Color& a = std::get<0>(arg);
  const Color& b = std::get<1>(arg);
  return length(Vec3f{a.r - b.r, a.g - b.g, a.b - b.b}) + std::abs(a.a - b.a) <= tolerance;
}

MATCHER_P(IsNearVector, tolerance, "") { return length(std::get<0>(arg) - std::get<1>(arg)) <= tolerance; }

class MeshFileTest : public testing::Test {
 protected:
  Mesh read(std::string_view name, std::string_view bytes) {
    Mesh mesh = read_mesh(folder_.write(name, bytes), context_);
    validate(mesh);
    return mesh;
  }

  std::string error_of(std::string_view name, std::string_view bytes) {
    return error_from([&] { return read_mesh(folder_.write(name, bytes), context_); });
  }

  Mesh round_trip(std::string_view name, const Mesh& mesh) {
    write_mesh(folder_ / name, mesh, context_);
    return read_mesh(folder_ / name, context_);
  }

  ScratchFolder folder_;
  std::vector<std::string> warnings_;
  Context context_{.on_warning = [this](std::string_view message) { warnings_.emplace_back(message); }};
};

}  // namespace partita::test
