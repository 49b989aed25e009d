// A level's faces as surfaces, with what the keys of their models and groups say of them.
#include <map>
#include <numbers>

#include "draw/mean_color.h"
#include "formats/quake/level_parts.h"
#include "formats/quake/palette.h"
#include "geom/box_index.h"
#include "pipelines/quake_light/lit_level.h"
#include "pipelines/quake_light/smoothing.h"
#include "pipelines/quake_light/unsaid.h"

namespace partita::quake {
namespace {

constexpr char kHolePixel = '\xff';

/// What the faces of one group in one model have in common.
struct FaceRules {
  lighting::Surface surface;
  FaceLighting lighting;
  Smoothing smoothing;
  std::optional<double> two_sided;
  bool bounces;
  std::vector<std::string> without_minimum;
};

lighting::Shadow shadow_by(const LightKeys& keys, bool is_world) {
  using lighting::Shadow;
  if (keys.number({"shadow"}) == -1) return {Shadow::kNoShadow};
  if (is_world) return {};
  if (keys.is_on({"switchableshadow"}))
    return {Shadow::kOpaque, static_cast<lighting::Style>(std::clamp(keys.number({"switchshadstyle"}, 0), 0.0, 254.0))};
  // Glass would dim and tint the light. This does whichever is nearer to that.
  if (const double alpha = keys.number({"alpha"}, 1); alpha > 0 && alpha < 0.5) return {Shadow::kNoShadow};
  if (keys.is_on({"shadow"}) || keys.number({"object_channel_mask"}, 1) != 1) return {};
  if (keys.is_on({"shadowself", "selfshadow"})) return {Shadow::kOnOwnGroup};
  return {keys.is_on({"shadowworldonly"}) ? Shadow::kOnGroupZero : Shadow::kNoShadow};
}

FaceRules rules_by(const LightKeys& keys, const LightKeys& world, std::uint32_t model) {
  const double world_minimum = world.number({"light", "minlight"}, 0);
  const double minimum = keys.number({"minlight"}, 0);
  const lighting::Rgb world_tint = world.color({"minlight_color", "mincolor"}).value_or(kWhite);
  const lighting::Rgb tint =
      minimum > world_minimum ? keys.color({"minlight_color", "mincolor"}).value_or(world_tint) : world_tint;
  const double angle = keys.number({"phong_angle"}, 0);
  const double usual_angle = keys.is_on({"phong"}) ? 89 : model == 0 ? world.number({"phong_angle"}, 0) : 0;
  const double ridge = !world.is_on({"phong"}, true) ? 0 : angle > 0 ? angle : usual_angle;
  const double valley = keys.number({"phong_angle_concave"}, 0);
  const double maximum = keys.number({"maxlight"}, 0);
  const double alpha = keys.number({"alpha"}, 1);

  FaceRules rules{
      .surface = {.corners = {},
                  .normal = {},
                  .shadow = shadow_by(keys, model == 0),
                  .group = model,
                  .channels = keys.mask({"object_channel_mask"}),
                  .is_two_sided = alpha > 0 && alpha < 1,
                  .takes_dirt = keys.number({"dirt"}) != -1,
                  .takes_light = !keys.is_on({"lightignore"}),
                  .minimum = tint * static_cast<float>(minimum == -1 ? 0 : std::max({minimum, world_minimum, 0.0}))},
      .lighting = {static_cast<float>(maximum > 0 ? maximum : world.number({"maxlight"}, 0)),
                   keys.number({"surflight_group"}, 0), keys.number({"surflight_minlight_scale"})},
      .smoothing = {ridge * kDegree, (valley > 0 ? valley : ridge) * kDegree, keys.number({"phong_group"}, 0)},
      .two_sided = keys.number({"light_twosided"}),
      .bounces = keys.number({"bounce"}) != -1,
      .without_minimum = {}};
  for (const std::string_view key : {"minlight_exclude", "minlight_exclude2", "minlight_exclude3"}) {
    if (!keys.text({key}).empty()) rules.without_minimum.push_back(texture_key(keys.text({key})));
  }
  return rules;
}

/// Laid out exactly as engines do. It has no size if the texture is edge on, or the face absurdly large.
lighting::LuxelGrid grid_of(const Bsp& bsp, const BspFace& face, Vec3 normal) {
  constexpr double kMostLuxelsAcross = 2048;
  const std::array<BspTexinfo::Axis, 2>& axes = bsp.texinfos[face.texinfo].axes;
  const Box luxels = luxel_bounds(bsp, face);
  const Vec3 s = axes[0].direction.as<double>();
  const Vec3 t = axes[1].direction.as<double>();
  const double volume = dot(cross(s, t), normal);
  if (!(std::abs(volume) > 1e-12) || std::max(luxels.size().x, luxels.size().y) >= kMostLuxelsAcross) return {};
  const Vec3 across = cross(t, normal) * (16 / volume);
  const Vec3 down = cross(normal, s) * (16 / volume);
  const Vec3 corner = corner_of(bsp, face, 0);
  return {corner + across * (luxels.min.x - texel_at(axes[0], corner) / 16) +
              down * (luxels.min.y - texel_at(axes[1], corner) / 16),
          across, down, static_cast<std::uint32_t>(luxels.size().x) + 1,
          static_cast<std::uint32_t>(luxels.size().y) + 1};
}

lighting::Cutout cutout_of(const Bsp& bsp, const BspFace& face, Vec3 origin) {
  const BspTexinfo& texinfo = bsp.texinfos[face.texinfo];
  const Miptex& miptex = *bsp.textures[texinfo.texture];  // NOLINT(bugprone-unchecked-optional-access)
  const auto plane_of = [&](const BspTexinfo::Axis& axis) {
    return Plane{axis.direction.as<double>(), texel_at(axis, -origin)};
  };
  return {miptex.pixels(),
          miptex.width(),
          miptex.height(),
          kHolePixel,
          {plane_of(texinfo.axes[0]), plane_of(texinfo.axes[1])}};
}

class SurfaceMaker {
 public:
  explicit SurfaceMaker(LitLevel& level) : level_(level), bsp_(level.bsp), smoothings_(bsp_.faces.size()) {
    level.scene.surfaces.assign(bsp_.faces.size(),
                                {.corners = {}, .normal = {}, .shadow = {lighting::Shadow::kNoShadow}});
    level.faces.resize(bsp_.faces.size());
  }

  void add_models(FaceKeys groups) {
    if (groups.sets.size() == 1) groups = guess_face_keys(bsp_, level_.space);
    const std::vector<const Entity*> owners = entities_of_models(bsp_, level_.entities);
    std::vector<Vec3> origins(owners.size());
    std::vector<std::uint32_t> casters;
    for (std::uint32_t model = 0; model < owners.size(); ++model) {
      const Entity owner = owners[model] == nullptr ? Entity{} : *owners[model];
      const LightKeys keys(owner, level_.complaints);
      const std::optional<Vec3> origin = keys.origin();
      if (!origin) continue;
      origins[model] = *origin;
      if (const double alpha = keys.number({"alpha"}, 1); alpha > 0 && alpha < 1 && keys.is_on({"shadow"}))
        level_.complaints.once_about(owner, "alpha",
                                     "here and elsewhere, a shadow is full from an alpha of 0.5, and absent below it");
      const lighting::Surface whole = rules_by(keys, level_.world, model).surface;
      if (model != 0 && whole.shadow.kind == lighting::Shadow::kOpaque && whole.shadow.style == 0 &&
          whole.channels == 1)
        casters.push_back(model);
      const std::uint32_t probe = model == 0 ? kNone : add_probe(whole, origins[model]);
      std::map<std::uint32_t, FaceRules> rules;
      const BspRange faces = bsp_.models[model].faces;
      if (faces.count == 0 && whole.shadow.kind != lighting::Shadow::kNoShadow)
        add_unseen(model, whole, origins[model]);
      for (std::uint32_t face = faces.first; face < faces.first + faces.count; ++face) {
        const std::uint32_t set = groups.set_of_face[face];
        if (!rules.contains(set)) {
          Entity merged{groups.sets[set]};
          merged.pairs.insert(merged.pairs.end(), owner.pairs.begin(), owner.pairs.end());
          level_.complaints.about_unknown_keys(merged);
          rules.emplace(set, rules_by({merged, level_.complaints}, level_.world, model));
        }
        add_face(face, rules.at(set), origins[model]);
        lighting::Surface& surface = level_.scene.surfaces[face];
        if (surface.takes_light && surface.channels == whole.channels) surface.probe = probe;
      }
    }
    smooth_normals(std::span(level_.scene.surfaces).first(smoothings_.size()), smoothings_);
    set_burial_test(origins, casters);
  }

 private:
  /// A point is buried in the world, in its own model, or in one of the `casters`.
  void set_burial_test(const std::vector<Vec3>& origins, const std::vector<std::uint32_t>& casters) {
    std::vector<GridBox> boxes;
    for (const std::uint32_t model : casters) {
      const BspBounds& bounds = bsp_.models[model].bounds;
      boxes.push_back(whole_box_round(
          Box{bounds.min.as<double>() + origins[model], bounds.max.as<double>() + origins[model]}.grown(2)));
    }
    level_.scene.is_buried = [&space = level_.space, origins, casters, index = BoxIndex(boxes)](
                                 const lighting::Surface& surface, Vec3 point) {
      const auto holds = [&](std::uint32_t model) { return space.is_solid(point - origins[model], model); };
      if (surface.group != 0 && holds(surface.group)) return true;
      if (surface.channels != 1) return false;
      thread_local std::vector<std::uint32_t> near;
      near.clear();
      if (!casters.empty()) index.find(whole_box_round({point, point}), near);
      return holds(0) || std::ranges::any_of(near, [&](std::uint32_t caster) { return holds(casters[caster]); });
    };
  }

  /// In the middle of the model, unless that is in a wall.
  std::uint32_t add_probe(const lighting::Surface& whole, Vec3 origin) {
    const BspBounds& bounds = bsp_.models[whole.group].bounds;
    Vec3 middle = (bounds.min + bounds.max).as<double>() * 0.5 + origin;
    if (!is_finite(middle) || !level_.space.move_off_wall(middle)) return kNone;
    level_.scene.surfaces.push_back({.corners = {middle},
                                     .normal = {},
                                     .grid = {middle, {}, {}, 1, 1},
                                     .shadow = {lighting::Shadow::kNoShadow},
                                     .group = whole.group,
                                     .channels = whole.channels,
                                     .is_two_sided = true,
                                     .takes_dirt = false});
    return static_cast<std::uint32_t>(level_.scene.surfaces.size() - 1);
  }

  /// A model of `skip` has no faces, and is there only for its shadow.
  void add_unseen(std::uint32_t model, lighting::Surface surface, Vec3 origin) {
    for (const ConvexShape::Face& side : sides_of_solid_leaves(bsp_, model)) {
      surface.corners.assign(side.corners.rbegin(), side.corners.rend());
      for (Vec3& corner : surface.corners) corner = corner + origin;
      surface.normal = -side.plane.normal;
      level_.scene.surfaces.push_back(surface);
    }
  }

  void add_face(std::uint32_t index, const FaceRules& rules, Vec3 origin) {
    const BspFace& face = bsp_.faces[index];
    if (face.surfedges.count < 3) return;
    lighting::Surface& surface = level_.scene.surfaces[index] = rules.surface;
    for (std::uint32_t i = face.surfedges.count; i-- > 0;) surface.corners.push_back(corner_of(bsp_, face, i) + origin);
    surface.normal = normalized(bsp_.planes[face.plane].normal.as<double>()) * (face.side == 0 ? 1 : -1);
    level_.faces[index] = rules.lighting;

    const std::string name = texture_key(texture_name_of(bsp_, face));
    const bool is_liquid = name.starts_with('*');
    if (name.starts_with("sky") && surface.shadow.kind != lighting::Shadow::kNoShadow)
      surface.shadow = {lighting::Shadow::kSky};
    if (is_liquid && surface.group == 0) surface.shadow = {lighting::Shadow::kNoShadow};
    if (name.starts_with('{')) surface.shadow.cutout = cutout_of(bsp_, face, origin);
    if ((bsp_.texinfos[face.texinfo].flags & 1) != 0 || name == "trigger") return;

    surface.grid = grid_of(bsp_, face, surface.normal);
    surface.grid.first = surface.grid.first + origin;
    if (surface.grid.size() == 0)
      level_.complaints.about_place(surface.corners[0], "a face is left dark: its texture is edge on, or far too fine");
    smoothings_[index] = rules.smoothing;
    surface.is_two_sided = rules.two_sided ? *rules.two_sided > 0 : surface.is_two_sided || is_liquid;
    surface.takes_dirt = surface.takes_dirt && !is_liquid;
    if (std::ranges::find(rules.without_minimum, name) != rules.without_minimum.end()) surface.minimum = {};
    const bool is_plain =
        surface.shadow.kind == lighting::Shadow::kOpaque && !name.starts_with('{') && surface.channels == 1;
    if (level_.scene.bounces > 0 && rules.bounces && is_plain)
      surface.albedo = albedo_of(bsp_.texinfos[face.texinfo].texture);
  }

  /// ericw-tools sends on half of a grey, with no division by pi.
  lighting::Rgb albedo_of(std::uint32_t texture) {
    const auto [entry, is_new] = albedos_.try_emplace(texture);
    if (!is_new) return entry->second;
    const auto tinted = static_cast<float>(std::clamp(level_.world.number({"bouncecolorscale"}, 0), 0.0, 1.0));
    const lighting::Rgb color =
        kWhite * ((1 - tinted) / 2) + (tinted > 0 ? level_.mean_color_of(texture) * tinted : lighting::Rgb{});
    const double scale = std::clamp(level_.world.number({"bouncescale"}, 1), 0.0, 100.0) * std::numbers::pi / 2;
    return entry->second = color * static_cast<float>(scale);
  }

  LitLevel& level_;
  const Bsp& bsp_;
  std::vector<Smoothing> smoothings_;
  std::map<std::uint32_t, lighting::Rgb> albedos_;
};

std::string palette_for(const LitLevel& level) {
  for (const std::filesystem::path& folder : level.options.game_folders) {
    bool is_there = true;
    std::string palette = find_palette(folder / "maps", {.on_warning = [&](std::string_view) { is_there = false; }});
    if (is_there) return palette;
  }
  return find_palette(level.path, level.context);
}

}  // namespace

lighting::Rgb LitLevel::mean_color_of(std::uint32_t texture) {
  const bool is_there = texture < bsp.textures.size() && bsp.textures[texture];
  const std::string_view pixels = is_there ? bsp.textures[texture]->pixels() : std::string_view();
  if (palette.empty() && !pixels.empty()) palette = palette_for(*this);
  const draw::MeanColor mean = draw::mean_color(rgba_of(pixels, palette, true));
  return mean.alpha == 0 ? kWhite * 0.5F : (mean.srgb * (1 / 255.0)).as<float>();
}

void add_surfaces(LitLevel& level, const FaceKeys& keys) { SurfaceMaker(level).add_models(keys); }

}  // namespace partita::quake
