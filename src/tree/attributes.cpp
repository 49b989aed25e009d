#include "tree/attributes.h"

#include <algorithm>
#include <array>

namespace partita {
namespace {

/// The corners of a face's piece run round the face as its own do, so only the last step leads to an earlier one. The
/// second side of a passable face runs the other way.
bool is_second_side(const Polygon& original) {
  if (original.size() < 3) return false;
  const auto falls = [&](std::size_t from, std::size_t to) {
    return original.label(from) > original.label(to) ? 1 : 0;
  };
  return falls(0, 1) + falls(1, 2) + falls(2, 0) == 2;
}

}  // namespace

Blend blend_at(const Polygon& original, Vec3 point) {
  const Vec3 apex = original.position(0);
  const auto area = [&](Vec3 a, Vec3 b) { return dot(cross(a - apex, b - apex), original.support().unit.normal); };
  std::size_t low = 1;
  std::size_t high = original.size() - 1;
  while (high - low > 1) {
    const std::size_t middle = (low + high) / 2;
    (area(original.position(middle), point) >= 0 ? low : high) = middle;
  }

  // A rounded corner can fall just outside a sliver, where the weights would run wild.
  const double whole = std::max(area(original.position(low), original.position(high)), 0x1p-20);
  const double second = std::clamp(area(point, original.position(high)) / whole, 0.0, 1.0);
  const double third = std::clamp(area(original.position(low), point) / whole, 0.0, 1 - second);
  return {{original.label(0), original.label(low), original.label(high)},
          {static_cast<float>(1 - second - third), static_cast<float>(second), static_cast<float>(third)}};
}

AttributeWriter::AttributeWriter(const Mesh& mesh, FlatArrays& flat)
    : mesh_(mesh), flat_(flat), wanted_(!mesh.normals.empty() || !mesh.texcoords.empty() || !mesh.colors.empty()) {
  if (!mesh.normals.empty()) flat.normals = Buffer<Vec3f>(flat.vertices.size());
  if (!mesh.texcoords.empty()) flat.texcoords = Buffer<Vec2f>(flat.vertices.size());
  if (!mesh.colors.empty()) flat.colors = Buffer<Color>(flat.vertices.size());
}

void AttributeWriter::write(const Polygon& polygon, std::size_t first_vertex) const {
  const Polygon& original = polygon.original();
  const float side = is_second_side(original) ? -1 : 1;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Blend blend = &original == &polygon ? Blend::only(polygon.label(i)) : blend_at(original, polygon.position(i));
    // Normals keep the length that blending gives them: the piece then shades exactly as the whole face did.
    if (!mesh_.normals.empty()) flat_.normals[first_vertex + i] = blend.of(mesh_.normals) * side;
    if (!mesh_.texcoords.empty()) flat_.texcoords[first_vertex + i] = blend.of(mesh_.texcoords);
    if (!mesh_.colors.empty()) flat_.colors[first_vertex + i] = blend.of(mesh_.colors);
  }
}

}  // namespace partita
