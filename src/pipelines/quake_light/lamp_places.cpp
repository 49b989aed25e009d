#include "pipelines/quake_light/lamp_places.h"

#include <fmt/format.h>

#include "light/outlines.h"
#include "partita/error.h"
#include "pipelines/quake/entities.h"

namespace partita::quake {

using lighting::centroid_of;

LampPlacer::LampPlacer(LitLevel& level) : level_(level) {
  for (std::uint32_t face = 0; face < level.faces.size(); ++face)
    faces_of_texture_[texture_key(texture_name_of(level.bsp, level.bsp.faces[face]))].push_back(face);
}

void LampPlacer::make_room(const LightKeys& keys, double count) const {
  constexpr double kMostLamps = 250'000;
  if (static_cast<double>(level_.scene.lamps.size()) + count <= kMostLamps) return;
  const Vec3 at = vector_of(keys.entity(), "origin");
  throw Error(
      level_.path, fmt::format("light at ({:g} {:g} {:g})", at.x, at.y, at.z),
      fmt::format("it takes the level past {:g} lamps; give fewer _samples, or a wider --surface-spacing", kMostLamps));
}

LampPlacer::Cloud LampPlacer::cloud_by(const LightKeys& keys) const {
  constexpr double kMostSamples = 1024;
  const double deviance = keys.number({"deviance"}, 0);
  const double samples = deviance > 0 ? keys.number({"samples"}, 16) : 1;
  if (samples > kMostSamples) keys.complain(fmt::format("it gets {:g} samples, which is the most", kMostSamples));
  const double wanted = std::floor(std::clamp(samples, 1.0, kMostSamples));
  return {deviance, wanted, static_cast<int>(level_.options.draft ? std::min(wanted, 2.0) : wanted),
          !keys.is_on({"nonudge"})};
}

bool LampPlacer::add_cloud(const Cloud& cloud, lighting::Lamp lamp) {
  // Each lamp of a linear cloud has the whole strength, as it does in ericw-tools.
  if (!lamp.is_minimum)
    lamp.color =
        lamp.color * static_cast<float>((lamp.falloff == lighting::Lamp::kLinear ? cloud.wanted : 1) / cloud.count);
  lamp.is_soft = lamp.is_soft || cloud.count > 1;
  const bool is_nudged = cloud.is_nudged && lamp.channels == 1 && lamp.shadow_channels == 1;
  const Vec3 middle = lamp.position;
  bool is_in_the_open = false;
  for (int i = 0; i < cloud.count; ++i) {
    // Multiples of these three fill a cube evenly (Roberts 2018).
    const auto spread = [&](double step) { return 2 * std::fmod(0.5 + step * i, 1.0) - 1; };
    lamp.position = middle + Vec3{spread(0.8191725133961645), spread(0.6710436067037893), spread(0.5497004779019703)} *
                                 cloud.deviance;
    is_in_the_open |= !is_nudged || level_.space.move_off_wall(lamp.position);
    if (lamp.color != lighting::Rgb{}) level_.scene.lamps.push_back(lamp);
  }
  return is_in_the_open;
}

bool LampPlacer::add_at_its_place(const LightKeys& keys, const lighting::Lamp& lamp) {
  const Cloud cloud = cloud_by(keys);
  make_room(keys, cloud.count);
  return add_cloud(cloud, lamp);
}

std::vector<std::uint32_t> LampPlacer::faces_for(const LightKeys& keys) const {
  const auto found = faces_of_texture_.find(texture_key(keys.text({"surface"})));
  if (found == faces_of_texture_.end()) {
    keys.complain(fmt::format(R"(no face has the texture "{}")", keys.text({"surface"})));
    return {};
  }
  std::vector<std::uint32_t> faces = found->second;
  const double group = keys.number({"surflight_group"}, 0);
  std::erase_if(faces, [&](std::uint32_t face) { return level_.faces[face].surface_light_group != group; });
  return faces;
}

// Cut where they cross the lines of a grid, but not within 8 units of their ends.
std::vector<Corners> LampPlacer::pieces_of(const LightKeys& keys, std::uint32_t face, double spacing, int count) const {
  constexpr double kNarrowest = 8;
  const Corners& whole = level_.scene.surfaces[face].corners;
  if (whole.empty()) return {};
  const double widest = spacing + 2 * kNarrowest;
  const double area = area_of(whole);
  make_room(keys, std::max(area / (2 * widest), length(box_of_corners(whole).size()) / 2) / widest * count);
  std::vector<Corners> pieces = lighting::diced(whole, [&](const Box& box) -> std::optional<lighting::AxialCut> {
    for (int axis = 0; axis < 3; ++axis) {
      const double line = spacing * std::floor(box.center()[axis] / spacing + 0.5);
      if (std::min(box.max[axis] - line, line - box.min[axis]) >= kNarrowest) return lighting::AxialCut{axis, line};
    }
    return std::nullopt;
  });
  std::erase_if(pieces, [&](const Corners& piece) { return is_sunk(face, centroid_of(piece)); });
  make_room(keys, static_cast<double>(pieces.size()) * count);
  return pieces;
}

bool LampPlacer::is_sunk(std::uint32_t face, Vec3 point) const {
  const lighting::Surface& surface = level_.scene.surfaces[face];
  return surface.group == 0 && texture_name_of(level_.bsp, level_.bsp.faces[face]).starts_with('*') &&
         level_.bsp.leaves[level_.space.leaf_at(point + surface.normal * 0.25)].contents != kEmpty;
}

void LampPlacer::add_over_texture(const LightKeys& keys, const std::function<lighting::Lamp(Vec3)>& lamp_at) {
  const Cloud cloud = cloud_by(keys);
  const double offset = keys.number({"surface_offset"}, 0);
  const bool is_spot = keys.is_on({"surface_spotlight"});
  for (const std::uint32_t face : faces_for(keys)) {
    const Vec3 normal = level_.scene.surfaces[face].normal;
    for (const Corners& piece : pieces_of(keys, face, level_.options.surface_spacing, cloud.count)) {
      lighting::Lamp lamp = lamp_at(centroid_of(piece) + normal * (offset == 0 ? 2 : offset));
      lamp.is_soft = true;
      if (is_spot) {
        lamp.beam = lighting::Lamp::kCone;
        lamp.aim = normal;
      }
      add_cloud(cloud, lamp);
    }
  }
}

// As in Quake 2: the light goes with the area, and the face is never darker than it shines.
void LampPlacer::add_glow(const LightKeys& keys, lighting::Source source, double strength) {
  constexpr float kNearest = 16;
  constexpr double kJustOverSamples = 1.01;
  const std::vector<std::uint32_t> faces = faces_for(keys);
  if (!faces.empty() && !keys.color({"color"}))
    source.color = level_.mean_color_of(level_.bsp.texinfos[level_.bsp.faces[faces[0]].texinfo].texture) *
                   static_cast<float>(strength);
  const std::optional<double> floor = keys.number({"surflight_minlight_scale"});
  const double usual_floor = level_.world.number({"surflight_minlight_scale"}, 1);
  const double scale = level_.world.number({"surflightscale"}, 1) / (kNearest * kNearest);
  lighting::Lamp lamp{source, {}, lighting::Lamp::kCappedInverseSquare, kNearest, lighting::Lamp::kHalfCosine};
  lamp.slant_share = 0.5F;
  lamp.is_soft = true;
  lamp.channels = keys.mask({"light_channel_mask"});
  lamp.shadow_channels = keys.mask({"shadow_channel_mask"}, lamp.channels);
  for (const std::uint32_t face : faces) {
    lighting::Surface& surface = level_.scene.surfaces[face];
    const auto least = static_cast<float>(floor.value_or(level_.faces[face].glow_floor.value_or(usual_floor)));
    if (source.style == 0) surface.minimum = lighting::brighter_of(surface.minimum, source.color * least);
    surface.albedo = {};
    lamp.aim = surface.normal;
    for (const Corners& piece : pieces_of(keys, face, level_.options.surface_spacing / 2, 1)) {
      lamp.position = centroid_of(piece) + surface.normal * kJustOverSamples;
      lamp.color = source.color * static_cast<float>(scale * area_of(piece));
      level_.scene.lamps.push_back(lamp);
    }
  }
}

}  // namespace partita::quake
