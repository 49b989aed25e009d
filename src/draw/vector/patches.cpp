#include "draw/vector/patches.h"

#include <bit>

#include "base/numbering.h"
#include "base/srgb.h"

namespace partita::draw {
namespace {

/// Two colours whose light is within this ratio differ by at most three levels of sRGB.
constexpr double kSameLight = 1.028;
/// Between stops the light changes by no more than this ratio, over which the dimming is straight to within a level.
constexpr double kLightPerStop = 1.12;
/// The cosine of 60 degrees. A triangle that is turned further from its face is always lit on its own.
constexpr double kSharpestBend = 0.5;
constexpr std::size_t kFewCorners = 16;

std::int32_t key_part(double value) {
  return static_cast<std::int32_t>(round_to_integer(std::clamp(value, -1e5, 1e5) * 4096));
}

}  // namespace

std::array<std::uint8_t, 4> srgb_bytes(Color color) {
  const auto byte = [](double value) { return static_cast<std::uint8_t>(round_to_integer(value * 255)); };
  const auto unit = [](double value) { return std::min(1.0, std::max(0.0, value)); };
  const auto coded = [&](double linear) { return byte(srgb_from_linear(unit(linear))); };
  return {coded(color.r), coded(color.g), coded(color.b), byte(unit(color.a))};
}

std::vector<std::uint32_t> Patches::group(const Facets& facets, const Shards& shards, bool lights_whole) {
  means_.clear();
  std::vector<std::uint32_t> patch_ids(facets.size(), kNone);
  Numbering<Key> numbering;
  const std::uint32_t first = size();
  // For each side of each face, the patch that a facet of it last went to.
  std::vector<std::uint32_t> latest(shards.list.empty() ? 0 : 2 * mesh_.face_count(), kNone);
  for (auto shard = shards.list.begin(); shard != shards.list.end();) {
    const std::uint32_t owner = shard->owner;
    Key key{};
    Patch own = patch_of(facets.list[owner], lights_whole, key);
    own.place = shards.outline(*shard)[0];
    for (; shard != shards.list.end() && shard->owner == owner; ++shard) {
      for (const Vec2& point : shards.outline(*shard)) {
        own.nearest = std::max(own.nearest, own.nearness.at(point.x, point.y));
        own.farthest = std::min(own.farthest, own.nearness.at(point.x, point.y));
      }
    }
    std::uint32_t& id = latest[2 * std::size_t{own.face} + (facets.list[owner].faces_eye ? 0 : 1)];
    if (id == kNone || !can_share_paint(own, patches_[id], lights_whole)) id = first + numbering.number(key);
    if (id == size()) patches_.push_back(own);
    patches_[id].nearest = std::max(patches_[id].nearest, own.nearest);
    patches_[id].farthest = std::min(patches_[id].farthest, own.farthest);
    patches_[id].face = std::min(patches_[id].face, own.face);
    patch_ids[owner] = id;
  }
  return patch_ids;
}

Patches::Patch Patches::patch_of(const Facet& facet, bool lights_whole, Key& key) {
  const Projection& projection = viewport_.projection();
  get_view_corners(triangles_, facet.polygon, projection, corners_);
  const std::uint32_t face = triangles_.source_face(facet.polygon);
  const double side = facet.faces_eye ? 1 : -1;
  const Vec3 normal = triangles_.normal(facet.polygon);
  const Vec3 view_normal = projection.turn(normal);

  const Look look = triangles_.look(facet.polygon);
  const FaceMeans means = means_of(face, look, lights_whole);
  Color lit = means.color;
  if (options_.shading) {
    Vec3 lit_normal = dot(means.own_normal, normal) > kSharpestBend ? means.own_normal : normal;
    if (means.given_normal != Vec3{}) lit_normal = means.given_normal;
    const Vec3f light = light_on(lighting_.lamps(), (projection.turn(lit_normal) * side).as<float>());
    lit = {lit.r * light.x, lit.g * light.y, lit.b * light.z, lit.a};
  }

  const std::uint32_t material = mesh_.material_of(face);
  const auto color_part = [&](float channel) { return key_part(options_.shading ? channel / 2 : channel * 4); };
  key = {static_cast<std::int32_t>(material), color_part(lit.r), color_part(lit.g), color_part(lit.b), key_part(lit.a)};
  if (options_.shading || lit.a < 1) {
    for (int axis = 0; axis < 3; ++axis) key[5 + axis] = key_part(normal[axis] * side);
    // In perspective it is the ratio of two planes' distances that tells them apart.
    const double offset = dot(view_normal, corners_[0]) * side;
    key[8] =
        projection.orthographic() ? key_part(offset) : std::bit_cast<std::int32_t>(static_cast<float>(offset)) >> 13;
  }
  return {lit, look.emissive, face, viewport_.nearness_of(corners_[0], view_normal), {}};
}

Patches::FaceMeans Patches::means_of(std::uint32_t face, Look look, bool lights_whole) {
  const std::span<const std::uint32_t> corners = mesh_.face(face);
  const bool is_kept = corners.size() > kFewCorners;
  if (const auto known = is_kept ? means_.find(face) : means_.end(); known != means_.end()) return known->second;
  const std::uint32_t start = mesh_.face_starts[face];
  if (!mesh_.colors.empty()) look.colors = std::span(mesh_.colors).subspan(start, corners.size());
  FaceMeans means{flat_color(look), {}, {}};
  if (!mesh_.normals.empty()) {
    for (const Vec3f& normal : std::span(mesh_.normals).subspan(start, corners.size()))
      means.given_normal = means.given_normal + normal.as<double>();
    means.given_normal = normalized(means.given_normal);
  }
  if (lights_whole && corners.size() > 3) {
    const auto spoke = [&](std::size_t i) { return mesh_.positions[corners[i]] - mesh_.positions[corners[0]]; };
    for (std::size_t i = 2; i < corners.size(); ++i)
      means.own_normal = means.own_normal + cross(spoke(i - 1), spoke(i));
    means.own_normal = normalized(means.own_normal);
  }
  if (is_kept) means_.emplace(face, means);
  return means;
}

double Patches::brightness_at(double nearness) const {
  if (!options_.shading) return 1;
  const double depth = std::min(1e13, std::max(0.0, viewport_.depth_at(nearness)));
  return 1 / std::max(1.0, lighting_.dimming({{0, 0, depth}, {0, 0, 1}}).start);
}

Color Patches::color_at(const Patch& patch, double nearness) const {
  const Vec3f light = Vec3f{patch.lit.r, patch.lit.g, patch.lit.b} * static_cast<float>(brightness_at(nearness));
  return {light.x + patch.emissive.x, light.y + patch.emissive.y, light.z + patch.emissive.z, patch.lit.a};
}

bool Patches::is_even(double farthest, double nearest) const {
  return brightness_at(nearest) <= brightness_at(farthest) * kSameLight;
}

bool Patches::can_share_paint(const Patch& a, const Patch& b, bool lights_whole) const {
  const auto is_close = [&](float Color::*channel) {
    return std::abs(a.lit.*channel - b.lit.*channel) <= (kSameLight - 1) * a.lit.*channel;
  };
  return is_close(&Color::r) && is_close(&Color::g) && is_close(&Color::b) &&
         (lights_whole || is_even(std::min(a.farthest, b.farthest), std::max(a.nearest, b.nearest)));
}

/// The lines of equal depth on a plane are parallel in its picture, so its dimming is a linear gradient.
VectorGradient Patches::gradient_of(const Patch& patch) const {
  const Vec2 slope{patch.nearness.per_x, patch.nearness.per_y};
  const auto place_of = [&](double nearness) {
    const double rise = nearness - patch.nearness.at(patch.place.x, patch.place.y);
    return viewport_.to_page(patch.place + slope * (rise / dot(slope, slope)));
  };
  VectorGradient gradient{place_of(patch.farthest), place_of(patch.nearest)};
  const auto nearness_at = [&](double share) { return patch.farthest + (patch.nearest - patch.farthest) * share; };
  const auto add_stop = [&](double share) {
    gradient.stops.push_back({static_cast<float>(share), srgb_bytes(color_at(patch, nearness_at(share)))});
  };
  add_stop(0);
  for (double share = 0, step = 1; share < 1; step *= 2) {
    step = std::min(step, 1 - share);
    const double most = brightness_at(nearness_at(share)) * kLightPerStop;
    while (step > 0x1p-12 && brightness_at(nearness_at(share + step)) > most) step /= 2;
    add_stop(share += step);
  }
  return gradient;
}

VectorShape Patches::shape_for(std::uint32_t patch, std::vector<VectorGradient>& gradients) const {
  const Patch& paint = patches_[patch];
  const double middle =
      viewport_.nearness_at((viewport_.depth_at(paint.nearest) + viewport_.depth_at(paint.farthest)) / 2);
  VectorShape shape{.rgba = srgb_bytes(color_at(paint, middle)), .source = paint.face};
  if (!mesh_.face_materials.empty()) shape.text = mesh_.face_materials[paint.face];
  if (!options_.gradients || is_even(paint.farthest, paint.nearest)) return shape;

  VectorGradient gradient = gradient_of(paint);
  const double extent = length(gradient.to - gradient.from);
  if (extent > 1 && extent < 4 * kMaxPictureSide && gradient.stops.front().rgba != gradient.stops.back().rgba) {
    shape.gradient = static_cast<std::uint32_t>(gradients.size());
    gradients.push_back(std::move(gradient));
  }
  return shape;
}

}  // namespace partita::draw
