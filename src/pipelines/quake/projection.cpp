#include "pipelines/quake/projection.h"

#include <cmath>
#include <numbers>

#include "base/decimal.h"

namespace partita::quake {
namespace {

struct Mapping {
  Vec3 across;
  Vec3 down;
  Vec2 offset;
};

Vec3 divided(Vec3 axis, double scale) { return {axis.x / scale, axis.y / scale, axis.z / scale}; }

/// The cosine and the sine.
Vec2 turn_of(double degrees) {
  if (degrees == 0) return {1, 0};
  const double within_turn = std::abs(degrees) < 360 ? degrees : std::fmod(degrees, 360);
  const int quarters = static_cast<int>(within_turn / 90);
  if (quarters * 90 == within_turn) {
    constexpr std::array<Vec2, 4> kRightAngles{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
    return kRightAngles[static_cast<std::size_t>((quarters + 4) % 4)];
  }
  const double radians = within_turn / 180 * std::numbers::pi;
  return {std::cos(radians), std::sin(radians)};
}

// The texture is cast along the axis nearest to the normal. Of equals, z comes first and then x.
Mapping standard_mapping(Vec3 normal, Vec2 offset, double angle, Vec2 scale) {
  const Vec3 size{std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)};
  const bool is_level = size.z >= size.x && size.z >= size.y;
  const int right = !is_level && size.x >= size.y ? 1 : 0;
  const int up = is_level ? 1 : 2;

  const Vec2 turn = turn_of(angle);
  const double width = scale.x == 0 ? 1 : scale.x;
  const double height = scale.y == 0 ? 1 : scale.y;
  Mapping mapping{{}, {}, offset};
  mapping.across[right] = turn.x / width;
  mapping.across[up] = turn.y / width;
  mapping.down[right] = turn.y / height;
  mapping.down[up] = -turn.x / height;
  return mapping;
}

// The first point is the texture's corner. The others lie 128 texels to the right of it and above it.
Mapping quark_mapping(Vec3 corner, Vec3 right_point, Vec3 upper_point) {
  constexpr double kTexels = 128;
  constexpr double kLeastSquaredArea = 1e-4;
  const Vec3 right = divided(right_point - corner, kTexels);
  const Vec3 up = divided(upper_point - corner, kTexels);
  const Vec3 area = cross(right, up);
  const double squared_area = dot(area, area);
  if (squared_area < kLeastSquaredArea) return {};
  const Vec3 across = divided(cross(up, area), squared_area);
  const Vec3 down = divided(cross(right, area), squared_area);
  return {across, down, {-dot(across, corner), -dot(down, corner)}};
}

Mapping mapping_as_written(const MapFace& face, Vec3 normal) {
  switch (face.projection) {
    case Projection::kValve220:
      if (face.scale.x == 0 || face.scale.y == 0) return {};
      return {divided(face.axes[0], face.scale.x), divided(face.axes[1], face.scale.y), face.offset};
    case Projection::kQuark1:
      return quark_mapping(face.points[0], face.points[2], face.points[1]);
    case Projection::kQuark2:
      return quark_mapping(face.points[0], face.points[1], face.points[2]);
    case Projection::kStandard:
      break;
  }
  return standard_mapping(normal, face.offset, face.angle, face.scale);
}

// An editor's rounding errors would push a face's edge over a lightmap's, which engines then size differently.
float stored_number(double value) {
  constexpr double kNoise = 1e-4;
  const auto stored = static_cast<float>(value);
  const double whole = round_to_integer(stored);
  return std::abs(stored - whole) < kNoise ? static_cast<float>(whole) : stored;
}

std::array<BspTexinfo::Axis, 2> as_stored(const Mapping& mapping, Vec3 shift) {
  const auto axis = [&](Vec3 direction, double offset) {
    const Vec3f stored{stored_number(direction.x), stored_number(direction.y), stored_number(direction.z)};
    // Adding 0 turns -0 into 0, as rounding has done for the direction.
    return BspTexinfo::Axis{stored, static_cast<float>(stored_number(offset) + dot(stored.as<double>(), shift)) + 0.0F};
  };
  return {axis(mapping.across, mapping.offset.x), axis(mapping.down, mapping.offset.y)};
}

bool covers_face(const std::array<BspTexinfo::Axis, 2>& axes, Vec3 normal) {
  constexpr double kLeastCosine = 1e-4;
  const Vec3 cast = cross(axes[0].direction.as<double>(), axes[1].direction.as<double>());
  const double along = dot(cast, normal);
  // An infinite direction fails this too.
  return along * along > kLeastCosine * kLeastCosine * dot(cast, cast) && std::isfinite(axes[0].offset) &&
         std::isfinite(axes[1].offset);
}

}  // namespace

std::array<BspTexinfo::Axis, 2> texture_axes(const MapFace& face, Vec3 normal, Vec3 shift) {
  const std::array<BspTexinfo::Axis, 2> axes = as_stored(mapping_as_written(face, normal), shift);
  return covers_face(axes, normal) ? axes : as_stored(standard_mapping(normal, {}, 0, {1, 1}), shift);
}

}  // namespace partita::quake
