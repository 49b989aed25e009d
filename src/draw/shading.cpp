#include "draw/shading.h"

namespace partita::draw {
namespace {

/// Seen from inside, the far end of the model gets 1 / (1 + this) of the light. From farther off, it dims less.
constexpr double kDimming = 1.8;

Color times(Color a, Color b) { return {a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a}; }
Color times(Color color, Vec3f light) { return times(color, Color{light.x, light.y, light.z, 1}); }

}  // namespace

Lighting::Lighting(const Projection& projection, const Box& model, UpAxis up) {
  const Vec3f above = projection.turn(up_vector(up)).as<float>();
  const Vec3f right{1, 0, 0};
  const Vec3f behind = cross(right, above);
  lamps_ = {.up = above,
            .key = normalized(right * -0.68F + above * 0.7F + behind * 0.22F),
            .fill = normalized(right * 0.9F + above * 0.1F + behind * 0.2F)};
  if (model.empty()) return;
  const auto depth_of = [&](Vec3 corner) { return projection.to_view(corner - projection.eye()).z; };
  std::array<double, 8> depths{};
  std::ranges::transform(corners_of(model), depths.begin(), depth_of);
  nearest_ = std::max(0.0, std::ranges::min(depths));
  farthest_ = std::max(std::ranges::max(depths), 0.25);
}

Ramp Lighting::dimming(const DepthField& depth) const {
  const double rate = kDimming / farthest_;
  return depth.denominator * (1 - rate * nearest_) + depth.numerator * rate;
}

Surface::Surface(const Polygons& polygons, Piece piece, const Projection& projection, const Lighting& lighting,
                 std::vector<Vec3>& corners)
    : lighting_(&lighting) {
  get_view_corners(polygons, piece.polygon, projection, corners);
  const Look look = polygons.look(piece.polygon);
  const Vec3 flat_normal = projection.turn(polygons.normal(piece.polygon));
  const double side = projection.facing(corners[0], flat_normal) < 0 ? -1 : 1;
  const DepthField depth = projection.depth_field(corners[0], flat_normal);
  lightmaps_ = look.lightmaps;
  chart_ = look.chart;
  if (lightmaps_ == nullptr) {
    flat_.brightness = depth.denominator;
    flat_.dimming = lighting.dimming(depth);
  }
  flat_.emissive = look.emissive;
  uniform_ = is_uniform(look) && chart_ == nullptr;

  const std::array<std::size_t, 3> fan{0, piece.triangle + 1, piece.triangle + 2};
  for (std::size_t i = 0; i < (uniform_ ? 1 : 3); ++i) {
    const Vec3f given = look.normals.empty() ? Vec3f{} : look.normals[fan[i]];
    blend_.normals[i] = ((given == Vec3f{} ? flat_normal : projection.turn(given.as<double>())) * side).as<float>();
    blend_.colors[i] = look.colors.empty() ? look.color : times(look.color, look.colors[fan[i]]);
  }
  if (uniform_) {
    flat_.lit = lightmaps_ != nullptr
                    ? blend_.colors[0]
                    : times(blend_.colors[0], light_on(lighting.lamps(), normalized(blend_.normals[0])));
    if (look.texture == nullptr) return;
  }
  // In homogeneous coordinates a corner's weight is right in perspective, and needs no clipping.
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 line = cross(projection.to_homogeneous(corners[fan[(i + 1) % 3]]),
                            projection.to_homogeneous(corners[fan[(i + 2) % 3]]));
    blend_.weights[i] = {line.x, line.y, line.z};
  }
  if (chart_ != nullptr) {
    polygons.get_corners(piece.polygon, {}, corners);
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec2 place = chart_->place_of(corners[fan[i]]);
      blend_.places[i] = {static_cast<float>(place.x), static_cast<float>(place.y)};
    }
  }
  if (look.texture == nullptr) return;
  texture_.image = look.texture;
  // Whole repeats are taken off, to leave the precision of floats for the place within one.
  const Vec2f first = look.texcoords[0];
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec2f place = look.texcoords[fan[i]];
    texture_.across = texture_.across + blend_.weights[i] * (double{place.x} - std::floor(first.x));
    texture_.down = texture_.down + blend_.weights[i] * (std::floor(first.y) - double{place.y});
    texture_.divisor = texture_.divisor + blend_.weights[i];
  }
}

void Surface::shade(int y, Interval columns, ColorRow& row) const {
  if (uniform_) {
    shade_flat(flat_, y, columns, row);
  } else if (lightmaps_ != nullptr) {
    shade_by_lightmap(blend_, flat_.emissive, *lightmaps_, chart_, y, columns, row);
  } else {
    shade_by_lamps(blend_, flat_, lighting_->lamps(), y, columns, row);
  }
  if (texture_.image != nullptr) apply_texture(texture_, y, columns, row);
}

}  // namespace partita::draw
