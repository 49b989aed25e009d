#include "pipelines/bake/map_entities.h"

#include <fmt/format.h>

#include <numbers>

#include "formats/text/names.h"
#include "pipelines/quake/entities.h"

namespace partita::baking {
namespace {

struct Turn {
  Vec3 vector;
  double scalar = 1;

  static Turn about(Vec3 axis, double degrees) {
    const double half = std::fmod(degrees, 360) * std::numbers::pi / 360;
    return {axis * std::sin(half), std::cos(half)};
  }

  /// `b`, and then `a`.
  friend Turn operator*(const Turn& a, const Turn& b) {
    return {b.vector * a.scalar + a.vector * b.scalar + cross(a.vector, b.vector),
            a.scalar * b.scalar - dot(a.vector, b.vector)};
  }
};

/// Pitch downwards, yaw and roll, in degrees.
Vec3 angles_of(const quake::Entity& entity) {
  if (!entity.value_of("mangle").empty()) {
    const Vec3 mangle = quake::vector_of(entity, "mangle");
    return quake::class_starts_with(entity, "light") ? Vec3{-mangle.y, mangle.x, mangle.z} : mangle;
  }
  if (!entity.value_of("angles").empty()) return quake::vector_of(entity, "angles");
  const double angle = quake::number_of(entity, "angle").value_or(0);
  if (angle == -1) return {-90, 0, 0};
  return angle == -2 ? Vec3{90, 0, 0} : Vec3{0, angle, 0};
}

/// Engines change or give meaning to other characters in a node's name.
std::string plain_name(std::string_view text) {
  constexpr std::size_t kLongest = 64;
  std::string name(text.empty() ? "entity" : text.substr(0, kLongest));
  const auto is_odd = [](char c) { return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9'); };
  std::ranges::replace_if(name, is_odd, '_');
  return name;
}

}  // namespace

GlbNode node_of(const quake::Entity& entity, std::size_t number, const Axes& axes) {
  GlbNode node{"worldspawn"};
  for (const quake::KeyValue& pair : entity.pairs) node.extras.emplace_back(as_utf8(pair.key), as_utf8(pair.value));
  if (number == 0) return node;
  node.name = fmt::format("{}_{}", plain_name(entity.value_of("classname")), number);
  node.translation = axes.point(quake::vector_of(entity, "origin"));
  return node;
}

std::array<double, 4> rotation_of(const quake::Entity& entity, const Axes& axes) {
  const Vec3 angles = angles_of(entity);
  Turn turn = Turn::about(axes.direction(Vec3{0, 0, 1}), angles.y) *
              Turn::about(axes.direction(Vec3{0, 1, 0}), angles.x) *
              Turn::about(axes.direction(Vec3{1, 0, 0}), angles.z);
  // With no angles, an entity faces along the map's x.
  if (!axes.z_is_up) turn = turn * Turn::about({1, 0, 0}, 90);
  turn = turn * Turn::about({0, 1, 0}, -90);
  // The last bits of a sine differ between systems.
  const auto rounded = [](double value) { return std::round(value * 1e9) / 1e9 + 0.0; };
  return {rounded(turn.vector.x), rounded(turn.vector.y), rounded(turn.vector.z), rounded(turn.scalar)};
}

}  // namespace partita::baking
