// A level's light entities and sky keys as lamps and suns, with the meanings that the manual of ericw-tools gives them.
#include <fmt/format.h>

#include <map>

#include "base/progress.h"
#include "light/skies.h"
#include "pipelines/quake/entities.h"
#include "pipelines/quake_light/lamp_places.h"

namespace partita::quake {
namespace {

using lighting::Lamp;
using lighting::Sun;

class LightMaker {
 public:
  explicit LightMaker(LitLevel& level)
      : level_(level),
        world_(level.world),
        scene_(level.scene),
        placer_(level),
        slant_share_(std::clamp(world_.number({"anglescale", "anglesense"}, 0.5), 0.0, 1.0)),
        fading_(std::max(world_.number({"dist"}, 1), 1e-6)),
        is_dirty_(world_.is_on({"dirt", "dirty"})),
        dirt_{static_cast<float>(std::max(world_.number({"dirtscale"}, 1), 0.0)),
              static_cast<float>(std::max(world_.number({"dirtgain"}, 1), 1e-3))},
        sun_samples_(level.options.draft ? std::min(level.options.sun_samples, 16U) : level.options.sun_samples) {
    for (const Entity& entity : level.entities) named_.emplace(texture_key(entity.value_of("targetname")), &entity);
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
    const std::optional<Vec3> place = keys.origin();
    if (!place) return;
    const Vec3 origin = *place;
    const lighting::Source source = source_of(keys);
    std::optional<Vec3> target = target_of(keys);
    if (keys.is_on({"sun"})) {
      const Vec3 shine = target ? *target - origin : keys.direction({"mangle"}).value_or(-origin);
      return add_sun({source, shine == Vec3{} ? Vec3{0, 0, 1} : -normalized(shine)}, keys.number({"deviance"}, 0));
    }
    if (keys.is_on({"sunlight2"}) || keys.is_on({"sunlight3"}))
      return add_sky({source, {0, 0, keys.is_on({"sunlight2"}) ? 1.0 : -1.0}});
    const bool is_surface = !keys.text({"surface"}).empty();
    if (is_surface && keys.is_on({"surface_radiosity"}, world_.is_on({"surflight_radiosity"})))
      return placer_.add_glow(keys, source, strength_of(keys));
    if (is_surface) {
      const Lamp lamp = lamp_of(keys, source, origin, std::nullopt);
      return placer_.add_over_texture(keys, [&](Vec3 at) {
        Lamp copy = target ? lamp_of(keys, source, at, target) : lamp;
        copy.position = at;
        return copy;
      });
    }
    if (keys.numbers({"origin"}).size() < 3) keys.complain("its origin is not three numbers, so it may be misplaced");
    if (target == origin) {
      keys.complain("its target is at its own origin, so that is passed over");
      target.reset();
    }
    if (!placer_.add_at_its_place(keys, lamp_of(keys, source, origin, target)))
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
    lamp.channels = keys.mask({"light_channel_mask"});
    lamp.shadow_channels = keys.mask({"shadow_channel_mask"}, lamp.channels);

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
  LampPlacer placer_;
  double slant_share_;
  double fading_;
  bool is_dirty_;
  lighting::DirtResponse dirt_;
  std::uint32_t sun_samples_;
  std::map<std::string, const Entity*> named_;
};

}  // namespace

void add_lights(LitLevel& level) {
  LightMaker maker(level);
  maker.add_world_lights();
  Progress progress(level.context, "placing lamps");
  for (const Entity& entity : level.entities) {
    progress.advance(1.0 / static_cast<double>(level.entities.size()));
    if (!level.options.use_light_entities || !class_starts_with(entity, "light")) continue;
    level.complaints.about_unknown_keys(entity);
    maker.add_entity({entity, level.complaints});
  }
  const auto is_sky = [](const lighting::Surface& surface) { return surface.shadow.kind == lighting::Shadow::kSky; };
  if (!level.scene.suns.empty() && std::ranges::none_of(level.scene.surfaces, is_sky)) {
    level.world.complain("no face has a sky texture, so the sun and the sky light nothing");
    level.scene.suns.clear();
  }
}

}  // namespace partita::quake
