#include "csg/result_mesh.h"

#include "base/buffer.h"
#include "tree/attributes.h"

namespace partita::csg {
namespace {

/// A point can lie off its triangle: by rounding, which in a sliver makes the weights run wild, or after slivers were
/// closed. A texture `carries_on` there.
Blend blend_for(const Mesh& mesh, const Soup& soup, Faces::Corner corner, Vec3 position, bool carries_on) {
  const Triple& corners = soup.origins[corner.triangle].corners;
  const auto at = [&](std::size_t i) { return mesh.positions[mesh.corners[corners[i]]]; };
  for (std::size_t i = 0; i < 3; ++i) {
    if (soup.triangles[corner.triangle][i] == corner.point) return Blend::only(corners[i]);
  }
  const Vec3 normal = cross(at(1) - at(0), at(2) - at(0));
  const auto share = [&](Vec3 a, Vec3 b) {
    return dot(cross(a - at(0), b - at(0)), normal) / (dot(normal, normal) + 1e-300);
  };
  double second = share(position, at(2));
  double third = share(at(1), position);
  constexpr double kMostForFloats = 1024;
  if (!carries_on || std::abs(second) + std::abs(third) > kMostForFloats) {
    second = std::clamp(second, 0.0, 1.0);
    third = std::clamp(third, 0.0, 1 - second);
  }
  return {corners, {static_cast<float>(1 - second - third), static_cast<float>(second), static_cast<float>(third)}};
}

void add_attributes(std::span<const Operand> operands, const Soup& soup, std::span<const Vec3> positions,
                    const Faces& faces, Mesh& result) {
  for (const Operand& operand : operands) {
    if (!operand.mesh.normals.empty()) result.normals.resize(faces.corners.size());
    if (!operand.mesh.texcoords.empty()) result.texcoords.resize(faces.corners.size());
    if (!operand.mesh.colors.empty()) result.colors.resize(faces.corners.size());
  }
  if (result.normals.empty() && result.texcoords.empty() && result.colors.empty()) return;
  for (std::size_t face = 0; face < faces.size(); ++face) {
    for (std::size_t i = faces.starts[face]; i < faces.starts[face + 1]; ++i) {
      const Faces::Corner corner = faces.corners[i];
      const Mesh& mesh = operands[soup.operand_of(corner.triangle)].mesh;
      const Blend blend = blend_for(mesh, soup, corner, positions[corner.point], false);
      if (!mesh.normals.empty()) result.normals[i] = blend.of(mesh.normals) * (faces.is_flipped(face) ? -1.0F : 1.0F);
      if (!mesh.texcoords.empty())
        result.texcoords[i] = blend_for(mesh, soup, corner, positions[corner.point], true).of(mesh.texcoords);
      if (!mesh.colors.empty()) result.colors[i] = blend.of(mesh.colors);
    }
  }
}

/// Only those that are used, and equal ones once.
void add_materials(std::span<const Operand> operands, std::span<const FaceSource> sources, Mesh& result) {
  std::vector<std::vector<std::uint32_t>> places;
  for (const Operand& operand : operands) places.emplace_back(operand.mesh.materials.size(), kNone);
  for (std::size_t face = 0; face < sources.size(); ++face) {
    const Mesh& mesh = operands[sources[face].operand].mesh;
    const std::uint32_t own = mesh.material_of(sources[face].face);
    if (own == kNone) continue;
    std::uint32_t& place = places[sources[face].operand][own];
    if (place == kNone) {
      place = static_cast<std::uint32_t>(std::ranges::find(result.materials, mesh.materials[own]) -
                                         result.materials.begin());
      if (place == result.materials.size()) result.materials.push_back(mesh.materials[own]);
    }
    result.face_materials.resize(sources.size(), kNone);
    result.face_materials[face] = place;
  }
}

}  // namespace

Mesh result_mesh(std::span<const Operand> operands, const Soup& soup, std::span<const Vec3> positions,
                 const Faces& faces, std::vector<FaceSource>& sources) {
  Mesh result;
  result.face_starts = faces.starts;
  const std::vector<std::uint32_t> used = faces.points_used(positions.size());
  Buffer<std::uint32_t> places(positions.size());
  result.positions.resize(used.size());
  for (std::uint32_t i = 0; i < used.size(); ++i) {
    result.positions[i] = positions[used[i]];
    places[used[i]] = i;
  }
  result.corners.resize(faces.corners.size());
  for (std::size_t i = 0; i < faces.corners.size(); ++i) result.corners[i] = places[faces.corners[i].point];
  sources.resize(faces.size());
  for (std::size_t face = 0; face < faces.size(); ++face) sources[face] = soup.origins[faces[face][0].triangle].source;
  add_attributes(operands, soup, positions, faces, result);
  add_materials(operands, sources, result);
  return result;
}

}  // namespace partita::csg
