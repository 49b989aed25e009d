#include "draw/shading.h"

#include "partita/runtime/lightmap.h"

namespace partita::draw {
namespace {

constexpr Vec3f kSkyLight{0.38F, 0.41F, 0.46F};
constexpr Vec3f kGroundLight{0.29F, 0.26F, 0.23F};
constexpr Vec3f kKeyLight{0.82F, 0.77F, 0.69F};
constexpr Vec3f kFillLight{0.02F, 0.035F, 0.07F};
constexpr float kHeadLight = 0.22F;
/// Seen from inside, the far end of the model gets 1 / (1 + this) of the light. From farther off, it dims less.
constexpr double kDimming = 1.8;

Color times(Color a, Color b) { return {a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a}; }
Color times(Color color, Vec3f light) { return times(color, Color{light.x, light.y, light.z, 1}); }

/// A sample can lie a rounding error outside a polygon seen nearly edge on, where a ratio may be anything.
float within_unit(float value) { return std::min(1.0F, std::max(0.0F, value)); }

}  // namespace

Lighting::Lighting(const Projection& projection, const Box& model, UpAxis up)
    : up_(projection.turn(up_vector(up)).as<float>()) {
  const Vec3f right{1, 0, 0};
  const Vec3f behind = cross(right, up_);
  key_ = normalized(right * -0.68F + up_ * 0.7F + behind * 0.22F);
  fill_ = normalized(right * 0.9F + up_ * 0.1F + behind * 0.2F);
  if (model.empty()) return;
  const auto depth_of = [&](Vec3 corner) { return projection.to_view(corner - projection.eye()).z; };
  std::array<double, 8> depths{};
  std::ranges::transform(corners_of(model), depths.begin(), depth_of);
  nearest_ = std::max(0.0, std::ranges::min(depths));
  farthest_ = std::max(std::ranges::max(depths), 0.25);
}

Vec3f Lighting::light_on(Vec3f normal) const {
  const auto lamp = [&](Vec3f direction) { return std::max(0.0F, dot(normal, direction)); };
  const float skyward = (1 + dot(normal, up_)) / 2;
  return kSkyLight * skyward + kGroundLight * (1 - skyward) + kKeyLight * lamp(key_) + kFillLight * lamp(fill_) +
         Vec3f{1, 1, 1} * (kHeadLight * lamp({0, 0, -1}));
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
    normals_[i] = ((given == Vec3f{} ? flat_normal : projection.turn(given.as<double>())) * side).as<float>();
    colors_[i] = look.colors.empty() ? look.color : times(look.color, look.colors[fan[i]]);
  }
  if (uniform_) {
    flat_.lit = lightmaps_ != nullptr ? colors_[0] : times(colors_[0], lighting.light_on(normalized(normals_[0])));
    if (look.texture == nullptr) return;
  }
  // In homogeneous coordinates a corner's weight is right in perspective, and needs no clipping.
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 line = cross(projection.to_homogeneous(corners[fan[(i + 1) % 3]]),
                            projection.to_homogeneous(corners[fan[(i + 2) % 3]]));
    weights_[i] = {line.x, line.y, line.z};
  }
  if (chart_ != nullptr) {
    polygons.get_corners(piece.polygon, {}, corners);
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec2 place = chart_->place_of(corners[fan[i]]);
      places_[i] = {static_cast<float>(place.x), static_cast<float>(place.y)};
    }
  }
  if (look.texture == nullptr) return;
  texture_.image = look.texture;
  // Whole repeats are taken off, to leave the precision of floats for the place within one.
  const Vec2f first = look.texcoords[0];
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec2f place = look.texcoords[fan[i]];
    texture_.across = texture_.across + weights_[i] * (double{place.x} - std::floor(first.x));
    texture_.down = texture_.down + weights_[i] * (std::floor(first.y) - double{place.y});
    texture_.divisor = texture_.divisor + weights_[i];
  }
}

void Surface::shade(int y, Interval columns, ColorRow& row) const {
  if (uniform_) {
    shade_flat(flat_, y, columns, row);
  } else if (lightmaps_ != nullptr) {
    shade_blended(y, columns, row, [&](auto mix, int /*x*/) {
      const Vec2f place = mix(places_[0], places_[1], places_[2]);
      return chart_ == nullptr ? Vec3f{1, 1, 1} : light_at(*lightmaps_, *chart_, {place.x, place.y});
    });
  } else {
    shade_blended(y, columns, row, [&](auto mix, int x) {
      return lighting_->light_on(normalized(mix(normals_[0], normals_[1], normals_[2]))) *
             within_unit(static_cast<float>(flat_.brightness.at(x, y) / flat_.dimming.at(x, y)));
    });
  }
  if (texture_.image != nullptr) apply_texture(texture_, y, columns, row);
}

template <class LightFor>
void Surface::shade_blended(int y, Interval columns, ColorRow& row, LightFor light_for) const {
  const Ramp total = weights_[0] + weights_[1] + weights_[2];
  for (int x = columns.begin; x < columns.end; ++x) {
    const double scale = 1 / total.at(x, y);
    const float second = within_unit(static_cast<float>(weights_[1].at(x, y) * scale));
    const float third = within_unit(static_cast<float>(weights_[2].at(x, y) * scale));
    const auto mix = [&](auto a, auto b, auto c) { return a + (b - a) * second + (c - a) * third; };
    const auto channel = [&](float Color::*of) { return mix(colors_[0].*of, colors_[1].*of, colors_[2].*of); };
    const Color color{channel(&Color::r), channel(&Color::g), channel(&Color::b), channel(&Color::a)};
    const Color lit = times(color, light_for(mix, x));
    row.set(x, {lit.r + flat_.emissive.x, lit.g + flat_.emissive.y, lit.b + flat_.emissive.z, lit.a});
  }
}

}  // namespace partita::draw
