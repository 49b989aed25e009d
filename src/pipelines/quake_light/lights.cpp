// A level's light entities and sky keys as lamps and suns, with the meanings that the manual of ericw-tools gives them.
#include <fmt/format.h>

#include <map>

#include "formats/quake/level_parts.h"
#include "light/skies.h"
#include "pipelines/quake/entities.h"
#include "pipelines/quake_light/lit_level.h"

namespace partita::quake {
namespace {

using lighting::Lamp;
using lighting::Sun;

/// Cut where they cross the lines of a grid, but not within 8 units of their ends.
std::vector<Corners> diced(const Corners& whole, double spacing) {
  std::vector<Corners> pieces;
  for (std::vector<Corners> waiting = {whole}; !waiting.empty();) {
    Corners piece = std::move(waiting.back());
    waiting.pop_back();
    Box box;
    for (const Vec3 corner : piece) box.add(corner);
    for (int axis = 0; axis < 3 && !piece.empty(); ++axis) {
      const double line = spacing * std::floor(box.center()[axis] / spacing + 0.5);
      if (std::min(box.max[axis] - line, line - box.min[axis]) < 8) continue;
      Plane plane{{}, -line};
      plane.normal[axis] = 1;
      BothSides<Corners> halves = cut_corners(std::exchange(piece, {}), plane, 0);
      waiting.insert(waiting.end(), {std::move(halves.front), std::move(halves.back)});
    }
    if (!piece.empty() && normal_by_area(piece) != Vec3{}) pieces.push_back(std::move(piece));
  }
  return pieces;
}

Vec3 centroid_of(const Corners& corners) {
  Vec3 sum;
  double total = 0;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    const double area = length(cross(corners[i - 1] - corners[0], corners[i] - corners[0]));
    sum = sum + (corners[0] + corners[i - 1] + corners[i]) * area;
    total += 3 * area;
  }
  return sum * (1 / total);
}

class LightMaker {
 public:
  explicit LightMaker(LitLevel& level)
      : level_(level),
        world_(level.world),
        scene_(level.scene),
        slant_share_(std::clamp(world_.number({"anglescale", "anglesense"}, 0.5), 0.0, 1.0)),
        fading_(std::max(world_.number({"dist"}, 1), 1e-6)),
        is_dirty_(world_.is_on({"dirt", "dirty"})),
        dirt_{static_cast<float>(std::max(world_.number({"dirtscale"}, 1), 0.0)),
              static_cast<float>(std::max(world_.number({"dirtgain"}, 1), 1e-3))},
        sun_samples_(level.options.draft ? std::min(level.options.sun_samples, 16U) : level.options.sun_samples) {
    for (const Entity& entity : level.entities) named_.emplace(texture_key(entity.value_of("targetname")), &entity);
    for (std::uint32_t face = 0; face < level.faces.size(); ++face)
      faces_of_texture_[texture_key(texture_name_of(level.bsp, level.bsp.faces[face]))].push_back(face);
    scene_.minimum_dirt = world_.is_on({"minlight_dirt"}, is_dirty_) ? dirt_ : lighting::DirtResponse{};
    scene_.bounce_dirt = is_dirty_ ? dirt_ : lighting::DirtResponse{};
  }

  void add_world_lights() {
    const auto sun_of = [&](LightKeys::Names strength, LightKeys::Names color, std::string_view dirt, Vec3 direction) {
      const lighting::Rgb light = world_.color(color).value_or(kWhite) * static_cast<float>(world_.number(strength, 0));
      return Sun{{light, 0, static_cast<float>(slant_share_), dirt_by(world_.number({dirt}, 0))}, direction};
    };
    const Vec3 down{0, 0, -1};
    const double penumbra = world_.number({"sunlight_penumbra"}, 0);
    add_sun(sun_of({"sunlight", "sun_light"}, {"sunlight_color", "sun_color"}, "sunlight_dirt",
                   -world_.direction({"sunlight_mangle", "sun_mangle", "sun_angle"}).value_or(down)),
            penumbra);
    add_sun(sun_of({"sun2"}, {"sun2_color"}, "sunlight_dirt", -world_.direction({"sun2_mangle"}).value_or(down)),
            penumbra);
    add_sky(sun_of({"sunlight2"}, {"sunlight2_color", "sunlight_color2"}, "sunlight2_dirt", -down));
    add_sky(sun_of({"sunlight3"}, {"sunlight3_color", "sunlight_color3"}, "sunlight2_dirt", down));
  }

  void add_entity(const LightKeys& keys) {
    if (keys.is_on({"nostaticlight"}) || !keys.text({"switchableshadow_target"}).empty()) return;
    const lighting::Source source = source_of(keys);
    const Vec3 origin = vector_of(keys.entity(), "origin");
    const std::optional<Vec3> target = target_of(keys);
    if (keys.is_on({"sun"})) {
      const Vec3 shine = target ? *target - origin : keys.direction({"mangle"}).value_or(-origin);
      return add_sun({source, shine == Vec3{} ? Vec3{0, 0, 1} : -normalized(shine)}, keys.number({"deviance"}, 0));
    }
    if (keys.is_on({"sunlight2"}) || keys.is_on({"sunlight3"}))
      return add_sky({source, {0, 0, keys.is_on({"sunlight2"}) ? 1.0 : -1.0}});
    if (!keys.text({"surface"}).empty()) return add_surface_lamps(keys, source, target);
    if (!add_lamp(keys, lamp_of(keys, source, origin, target)))
      keys.complain("it is inside solid, so it may light nothing");
  }

 private:
  [[nodiscard]] lighting::DirtResponse dirt_by(double choice) const {
    return choice == 1 || (choice != -1 && is_dirty_) ? dirt_ : lighting::DirtResponse{};
  }

  /// With "r g b n" for its strength, the first three are a colour.
  [[nodiscard]] static double strength_of(const LightKeys& keys) {
    const std::vector<double> numbers = keys.numbers({"light"});
    return numbers.size() >= 4 ? numbers[3] : numbers.size() == 3 ? 300 : keys.number({"light"}, 300);
  }

  [[nodiscard]] lighting::Source source_of(const LightKeys& keys) const {
    const lighting::Rgb usual = keys.numbers({"light"}).size() >= 3 ? keys.color({"light"}).value_or(kWhite) : kWhite;
    double style = keys.number({"style"}, 0);
    if (style < 0 || style > 254)
      keys.complain(fmt::format("its style is {:g}, not from 0 to 254, so it is steady", std::exchange(style, 0)));
    const double slant_share = keys.number({"anglescale", "anglesense"}, -1);
    lighting::DirtResponse dirt = dirt_by(keys.number({"dirt"}, 0));
    if (const double scale = keys.number({"dirtscale"}, 0); scale > 0 && dirt.scale > 0)
      dirt.scale = static_cast<float>(scale);
    if (const double gain = keys.number({"dirtgain"}, 0); gain > 0) dirt.gain = static_cast<float>(gain);
    return {keys.color({"color"}).value_or(usual) * static_cast<float>(strength_of(keys)),
            static_cast<lighting::Style>(style),
            static_cast<float>(slant_share < 0 || slant_share > 1 ? slant_share_ : slant_share), dirt};
  }

  [[nodiscard]] std::optional<Vec3> target_of(const LightKeys& keys) const {
    const std::string_view name = keys.entity().value_of("target");
    if (name.empty()) return std::nullopt;
    if (const auto found = named_.find(texture_key(name)); found != named_.end())
      return vector_of(*found->second, "origin");
    keys.complain(fmt::format("no entity is called \"{}\", so its target is passed over", name));
    return std::nullopt;
  }

  [[nodiscard]] static std::size_t delay_of(const LightKeys& keys) {
    constexpr std::array<std::string_view, 6> kNames = {"linear",   "inverse",  "inverse2",
                                                        "infinite", "localmin", "inverse2a"};
    const auto named = std::ranges::find(kNames, texture_key(keys.text({"delay"})));
    const double delay =
        named != kNames.end() ? static_cast<double>(named - kNames.begin()) : keys.number({"delay"}, 0);
    if (delay >= 0 && delay < kNames.size()) return static_cast<std::size_t>(delay);
    keys.complain(fmt::format("its delay is {:g}, not from 0 to 5, so it fades in a straight line", delay));
    return 0;
  }

  [[nodiscard]] Lamp lamp_of(const LightKeys& keys, const lighting::Source& source, Vec3 position,
                             std::optional<Vec3> target) const {
    constexpr std::array kFalloffs = {Lamp::kLinear, Lamp::kInverse, Lamp::kInverseSquare,
                                      Lamp::kEven,   Lamp::kEven,    Lamp::kSoftInverseSquare};
    const std::size_t delay = delay_of(keys);
    const double wait = keys.number({"wait"}, 1);
    double range = (delay == 0 ? std::abs(strength_of(keys)) : 128) / (fading_ * (wait > 0 ? wait : 1));
    Lamp lamp{source, position, kFalloffs[delay]};
    lamp.is_minimum = delay == 4 && !scene_.adds_minimum;
    if (delay == 4) lamp.slant_share = 0;
    const auto mask = [](double value) { return static_cast<std::uint32_t>(static_cast<std::int32_t>(value)); };
    lamp.channels = mask(keys.number({"light_channel_mask"}, 1));
    lamp.shadow_channels = mask(keys.number({"shadow_channel_mask"}, keys.number({"light_channel_mask"}, 1)));

    const double angle = keys.number({"angle"}, 0);
    const double cone = keys.number({"cone"}) ? 2 * keys.number({"cone"}, 0) : angle != 0 ? angle : 40;
    const double inner = keys.number({"softangle"}, 0);
    lamp.outer_cone = static_cast<float>(std::cos(cone / 2 * kDegree));
    lamp.inner_cone = inner > 0 && inner < cone ? static_cast<float>(std::cos(inner / 2 * kDegree)) : lamp.outer_cone;
    if (const std::optional<Vec3> aim = target ? normalized(*target - position) : keys.direction({"mangle"})) {
      lamp.beam = Lamp::kCone;
      lamp.aim = *aim;
    }
    if (delay == 0 && target && world_.is_on({"spotlightautofalloff"}))
      range = length(*target - position) * (1 + std::tan(cone / 2 * kDegree));
    if (const double falloff = keys.number({"falloff"}, 0); delay == 0 && falloff > 0) range = falloff;
    lamp.range = static_cast<float>(std::clamp(range, 1e-6, 1e12));
    return lamp;
  }

  /// As a cloud of lamps, if it has a deviance. Returns false if it is inside solid.
  bool add_lamp(const LightKeys& keys, Lamp lamp) {
    const double deviance = keys.number({"deviance"}, 0);
    const double wanted = deviance > 0 ? std::clamp(keys.number({"samples"}, 16), 1.0, 1024.0) : 1;
    const int count = static_cast<int>(level_.options.draft ? std::min(wanted, 2.0) : wanted);
    // Each lamp of a linear cloud has the whole strength, as it does in ericw-tools.
    if (!lamp.is_minimum)
      lamp.color = lamp.color * static_cast<float>((lamp.falloff == Lamp::kLinear ? std::floor(wanted) : 1) / count);
    lamp.is_soft = lamp.is_soft || count > 1;
    const Vec3 middle = lamp.position;
    bool is_in_the_open = false;
    for (int i = 0; i < count; ++i) {
      // Multiples of these three fill a cube evenly (Roberts 2018).
      const auto spread = [&](double step) { return 2 * std::fmod(0.5 + step * i, 1.0) - 1; };
      lamp.position =
          middle + Vec3{spread(0.8191725133961645), spread(0.6710436067037893), spread(0.5497004779019703)} * deviance;
      const bool is_on_channel_one = lamp.channels == 1 && lamp.shadow_channels == 1;
      is_in_the_open |= !is_on_channel_one || keys.is_on({"nonudge"}) || level_.space.move_off_wall(lamp.position);
      if (lamp.color != lighting::Rgb{}) scene_.lamps.push_back(lamp);
    }
    return is_in_the_open;
  }

  void add_surface_lamps(const LightKeys& keys, lighting::Source source, std::optional<Vec3> target) {
    const auto faces = faces_of_texture_.find(texture_key(keys.text({"surface"})));
    if (faces == faces_of_texture_.end())
      return keys.complain(fmt::format("no face has the texture \"{}\"", keys.text({"surface"})));
    source.is_soft = true;
    const bool is_radiosity = keys.is_on({"surface_radiosity"}, world_.is_on({"surflight_radiosity"}));
    if (is_radiosity && !keys.color({"color"})) {
      const std::uint32_t texture = level_.bsp.texinfos[level_.bsp.faces[faces->second[0]].texinfo].texture;
      source.color = level_.mean_color_of(texture) * static_cast<float>(strength_of(keys));
    }
    const double offset = keys.number({"surface_offset"}, 0);
    for (const std::uint32_t face : faces->second) {
      lighting::Surface& surface = scene_.surfaces[face];
      if (level_.faces[face].surface_light_group != keys.number({"surflight_group"}, 0)) continue;
      if (is_radiosity) add_glow(keys, source, surface);
      for (const Corners& piece :
           is_radiosity ? std::vector<Corners>() : diced(surface.corners, level_.options.surface_spacing)) {
        const Vec3 middle = centroid_of(piece);
        // A liquid shines from its upper side alone.
        const bool is_sunk = level_.bsp.leaves[level_.space.leaf_at(middle + surface.normal * 0.25)].contents != kEmpty;
        if (faces->first.starts_with('*') && surface.group == 0 && is_sunk) continue;
        Lamp lamp = lamp_of(keys, source, middle + surface.normal * (offset == 0 ? 2 : offset), target);
        if (keys.is_on({"surface_spotlight"})) {
          lamp.beam = Lamp::kCone;
          lamp.aim = surface.normal;
        }
        add_lamp(keys, lamp);
      }
    }
  }

  /// As in Quake 2: the light goes with the area, and the face is never darker than it shines.
  void add_glow(const LightKeys& keys, const lighting::Source& source, lighting::Surface& surface) {
    constexpr float kNearest = 16;
    const double least = keys.number({"surflight_minlight_scale"}, world_.number({"surflight_minlight_scale"}, 1));
    if (source.style == 0)
      surface.minimum = lighting::brighter_of(surface.minimum, source.color * static_cast<float>(least));
    surface.albedo = {};
    for (const Corners& piece : diced(surface.corners, level_.options.surface_spacing / 2)) {
      Lamp lamp{
          source,        centroid_of(piece) + surface.normal, Lamp::kCappedInverseSquare, kNearest, Lamp::kHalfCosine,
          surface.normal};
      const double area = length(normal_by_area(piece)) / 2;
      lamp.color =
          source.color * static_cast<float>(world_.number({"surflightscale"}, 1) * area / (kNearest * kNearest));
      lamp.slant_share = 0.5F;
      scene_.lamps.push_back(lamp);
    }
  }

  /// ericw-tools takes any penumbra of a degree or more as a square that reaches that far each way.
  void add_sun(const Sun& sun, double penumbra) {
    constexpr double kRadiusOfEqualSpread = 1.1547;
    const std::uint32_t count = level_.options.draft ? 4 : sun_samples_;
    if (sun.color != lighting::Rgb{})
      lighting::add_wide_sun(sun, std::min(penumbra * kRadiusOfEqualSpread, 180.0) * kDegree, count, scene_.suns);
  }

  void add_sky(const Sun& sun) {
    if (lighting::brightest(sun.color) > 0) lighting::add_dome(sun, sun_samples_, scene_.suns);
  }

  LitLevel& level_;
  const LightKeys& world_;
  lighting::Scene& scene_;
  double slant_share_;
  double fading_;
  bool is_dirty_;
  lighting::DirtResponse dirt_;
  std::uint32_t sun_samples_;
  std::map<std::string, const Entity*> named_;
  std::map<std::string, std::vector<std::uint32_t>> faces_of_texture_;
};

}  // namespace

void add_lights(LitLevel& level) {
  LightMaker maker(level);
  maker.add_world_lights();
  for (const Entity& entity : level.entities) {
    if (!level.options.use_light_entities || !class_starts_with(entity, "light")) continue;
    level.complaints.about_unknown_keys(entity);
    maker.add_entity({entity, level.complaints});
  }
}

}  // namespace partita::quake
