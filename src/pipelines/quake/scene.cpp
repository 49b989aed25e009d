#include "pipelines/quake/scene.h"

#include <fmt/format.h>

#include <cmath>

#include "base/distinct.h"
#include "base/parallel.h"
#include "formats/quake/face_keys.h"
#include "partita/error.h"
#include "pipelines/quake/brush_maker.h"
#include "pipelines/quake/entities.h"
#include "pipelines/quake/projection.h"

namespace partita::quake {
namespace {

using Tool = TextureRole::Tool;

double reach_of_points(const Map& map) {
  double reach = 0;
  for (const MapFace& face : map.faces) {
    for (const Vec3 point : face.points)
      reach = std::max({reach, std::abs(point.x), std::abs(point.y), std::abs(point.z)});
  }
  // A model is moved so that its origin, which may be anywhere, is at 0 0 0.
  const auto is_origin = [](const std::string& texture) { return TextureRole(texture).tool == Tool::kOrigin; };
  double shift = std::ranges::any_of(map.textures, is_origin) ? reach : 0;
  for (const Entity& entity : map.entities) {
    if (entity.brush_count == 0 || !class_starts_with(entity, "rotate_")) continue;
    shift = std::max(shift, length(pivot_of(entity, map).value_or(Vec3{})));
  }
  return reach + shift;
}

/// Resets axes that would cut a face into thousands, or that floats cannot follow. Returns whether there were any.
bool tame_axes(std::array<BspTexinfo::Axis, 2>& axes, const Polygon& face, double step) {
  constexpr double kMostTexelsInAUnit = 128;
  constexpr double kMostTexelsAcross = 1 << 14;
  constexpr float kLargestOffset = 1 << 22;
  bool changed = false;
  for (BspTexinfo::Axis& axis : axes) {
    const double density = length(axis.direction.as<double>());
    const auto texels_across = [&] { return density * step * length(face.bounds().size().as<double>()); };
    if (density > kMostTexelsInAUnit || (density > 8 && texels_across() > kMostTexelsAcross)) {
      axis = {(axis.direction.as<double>() * (1 / density)).as<float>(), 0};
      changed = true;
    } else if (std::abs(axis.offset) > kLargestOffset) {
      axis.offset = 0;
      changed = true;
    }
  }
  return changed;
}

/// What the brushes of one entity share.
struct Owner {
  const Entity* entity;
  EntityRole role;
  std::uint32_t model = 0;
  std::uint32_t keys = 0;
  Vec3 shift{};
  bool lights_liquids = true;
};

struct BrushJob {
  const Brush* brush;
  const Owner* owner;
  BrushKind kind;
  Polytope solid{};
};

class SceneReader {
 public:
  SceneReader(Scene& scene, const std::filesystem::path& path, const Map& map, const QbspOptions& options,
              Scene::Use use)
      : scene_(scene),
        path_(path),
        map_(map),
        options_(options),
        use_(use),
        roles_(map.textures.begin(), map.textures.end()) {}

  void read(const Context& context) {
    if (texture_key(map_.entities[0].value_of("classname")) != "worldspawn") {
      throw Error(path_, place_of(map_.entities[0].line), "the first entity must be \"worldspawn\"");
    }
    scene_.models.resize(1);
    scene_.key_sets.resize(1);
    owners_.reserve(map_.entities.size());
    for (const Entity& entity : map_.entities) add_entity(entity);
    std::ranges::stable_sort(owners_, {},
                             [](const Owner& owner) { return number_of(*owner.entity, "_chop_order").value_or(0); });
    for (const Owner& owner : owners_) add_jobs(owner);
    make_brushes();
    report(context);
  }

 private:
  static std::string place_of(std::uint32_t line) { return fmt::format("line {}", line); }

  /// The first face decides, but any hint face makes a hint brush.
  [[nodiscard]] TextureRole role_of_brush(const Brush& brush) const {
    for (const MapFace& face : map_.faces_of(brush)) {
      if (roles_[face.texture].tool >= Tool::kHint) return roles_[face.texture];
    }
    return brush.face_count == 0 ? TextureRole("") : roles_[map_.faces_of(brush)[0].texture];
  }

  std::optional<Vec3> origin_of_model(const Entity& entity) {
    for (const Brush& brush : map_.brushes_of(entity)) {
      if (role_of_brush(brush).tool != Tool::kOrigin || brush.face_count > Scene::kMostSides) continue;
      Arena scratch;
      const Polytope solid = BrushMaker(map_, scene_.scale, scratch).make(brush, {}, remarks_);
      if (!solid.box.empty()) return scene_.scale.to_world(solid.box).center();
    }
    if (!class_starts_with(entity, "rotate_")) return std::nullopt;
    scene_.models.back().rotates = true;
    const std::optional<Vec3> pivot = pivot_of(entity, map_);
    if (!pivot) remarks_.push_back({entity.line, "the entity has no target to turn about, so it turns about 0 0 0"});
    return pivot.value_or(Vec3{});
  }

  void add_occupant(const Entity& entity) {
    // Editors leave entities that have no place at 0 0 0.
    const Vec3 origin = vector_of(entity, "origin");
    if (origin == Vec3{} && !class_starts_with(entity, "info_player_")) return;
    if (number_of(entity, "_nofill").value_or(0) != 0 || number_of(entity, "_lightgrid_hint").value_or(0) != 0) return;
    Vec3 steps = scene_.scale.grid.to_steps(origin);
    for (int axis = 0; axis < 3; ++axis) steps[axis] = std::clamp<double>(steps[axis], -kGridLimit, kGridLimit);
    scene_.occupants.push_back({steps, static_cast<std::uint32_t>(scene_.entities.size() - 1)});
  }

  void fit_for_engines(Entity& entity) {
    // Engines read each word into a fixed buffer. They need no list of WADs, which is what grows that long.
    constexpr std::size_t kLongestWord = 1023;
    const auto is_long = [](const KeyValue& pair) {
      return std::max(pair.key.size(), pair.value.size()) > kLongestWord;
    };
    std::vector<KeyValue>& pairs = entity.pairs;
    std::erase_if(pairs,
                  [&](const KeyValue& pair) { return is_long(pair) && (pair.key == "wad" || pair.key == "_wad"); });
    bool has_quotes = false;
    for (KeyValue& pair : pairs) {
      for (std::string* text : {&pair.key, &pair.value}) {
        for (std::size_t at = 0; (at = text->find("\\\"", at)) != std::string::npos; has_quotes = true)
          text->replace(at, 2, 1, '\'');
      }
    }
    if (has_quotes) remarks_.push_back({entity.line, R"(most engines end a value at \", so it becomes an apostrophe)"});
    if (std::ranges::any_of(pairs, is_long)) {
      remarks_.push_back(
          {entity.line, fmt::format("the entity has a key or value of over {} bytes, which many engines cannot load",
                                    kLongestWord)});
    }
  }

  void add_to_level(const Entity& entity) {
    scene_.entities.push_back(for_level(entity));
    if (use_ == Scene::Use::kLevel) fit_for_engines(scene_.entities.back());
    if (entity.value_of("origin").find_first_not_of("0123456789.+-eE \t") != std::string_view::npos) {
      remarks_.push_back({entity.line, "the entity's origin is not three numbers with spaces between them"});
    }
  }

  std::uint32_t key_set_of(const Entity& entity) {
    std::vector<KeyValue> keys = lighting_keys(entity);
    const auto place = static_cast<std::uint32_t>(std::ranges::find(scene_.key_sets, keys) - scene_.key_sets.begin());
    if (place == scene_.key_sets.size()) scene_.key_sets.push_back(std::move(keys));
    return place;
  }

  void add_entity(const Entity& entity) {
    Owner owner{&entity, role_of(entity)};
    const bool is_first = scene_.entities.empty();
    if (is_first || !joins_world(owner.role)) add_to_level(entity);
    if (owner.role == EntityRole::kPoint) {
      if (class_starts_with(entity, "misc_external_map")) {
        remarks_.push_back({entity.line, "misc_external_map is not supported, so its brushes are missing"});
      }
      return add_occupant(entity);
    }
    if (owner.role == EntityRole::kModel) {
      owner.model = static_cast<std::uint32_t>(scene_.models.size());
      scene_.models.emplace_back().may_pass_for_wall = !class_starts_with(entity, "trigger_");
      if (const std::optional<Vec3> origin = origin_of_model(entity)) {
        owner.shift = *origin;
        scene_.models.back().may_pass_for_wall = false;
        set_value(scene_.entities.back(), "origin",
                  fmt::format("{} {} {}", origin->x + 0.0, origin->y + 0.0, origin->z + 0.0));
      }
      set_value(scene_.entities.back(), "model", fmt::format("*{}", owner.model));
    } else if (entity.brush_count == 0 || number_of(entity, "_omitbrushes").value_or(0) != 0 ||
               (options_.omit_detail && is_detail(owner.role))) {
      return;
    } else if (!is_first) {
      owner.keys = key_set_of(entity);
    }
    owner.lights_liquids = number_of(entity, "_litwater")
                               .value_or(number_of(entity, "_splitturb").value_or(options_.lit_liquids ? 1 : 0)) > 0;
    owners_.push_back(owner);
  }

  void add_jobs(const Owner& owner) {
    for (const Brush& brush : map_.brushes_of(*owner.entity)) {
      if (brush.face_count > Scene::kMostSides) {
        throw Error(
            path_, place_of(brush.line),
            fmt::format("the brush has {} faces, and the limit is {}: divide it", brush.face_count, Scene::kMostSides));
      }
      const TextureRole texture = role_of_brush(brush);
      if (texture.tool != Tool::kOrigin) {
        jobs_.push_back({&brush, &owner, kind_of(texture, owner.role, *owner.entity, options_.see_through_liquids)});
      } else if (owner.role != EntityRole::kModel) {
        remarks_.push_back({brush.line, "an origin brush belongs in a brush model, so it is left out"});
      }
    }
  }

  [[nodiscard]] Look look_of(const BrushMaker::Side& side, const BrushJob& job, const Polygon* face,
                             std::vector<Remark>& remarks) const {
    const TextureRole& role = roles_[side.face->texture];
    if (face == nullptr || (job.kind.is_hint ? role.tool != Tool::kHint : !role.is_drawn || job.kind.fill == kNoFill))
      return kUndrawn;
    const bool is_lit = role.fill != kSkyFill && ((role.fill & kLiquidFills) == 0 || job.owner->lights_liquids);
    Look look{{texture_axes(*side.face, side.normal, job.owner->shift), side.face->texture, is_lit ? 0 : Look::kUnlit},
              job.owner->keys};
    if (is_lit && tame_axes(look.texinfo.axes, *face, scene_.scale.grid.step())) {
      remarks.push_back({side.face->line,
                         "the texture's scale is too small, or its offset too large, for lightmaps, so it is reset"});
    }
    return look;
  }

  void make_brushes() {
    constexpr std::size_t kBrushesAtOnce = 256;
    scene_.storage.resize(block_count(jobs_.size(), kBrushesAtOnce));
    std::vector<std::vector<Remark>> remarks(scene_.storage.size() + 1);
    std::vector<Look> looks(map_.faces.size(), kUndrawn);
    parallel_blocks(jobs_.size(), kBrushesAtOnce, [&](std::size_t begin, std::size_t end) {
      BrushMaker maker(map_, scene_.scale, scene_.storage[begin / kBrushesAtOnce]);
      for (BrushJob& job : std::span(jobs_).subspan(begin, end - begin)) {
        job.solid = maker.make(*job.brush, job.owner->shift, remarks[begin / kBrushesAtOnce]);
        for (std::size_t i = 0; i < job.solid.faces.size(); ++i) {
          looks[job.brush->first_face + i] =
              look_of(maker.sides()[i], job, job.solid.faces[i], remarks[begin / kBrushesAtOnce]);
        }
      }
    });
    remarks.back() = std::move(remarks_);
    remarks_ = joined(std::move(remarks));

    for (const BrushJob& job : jobs_) {
      if (job.solid.box.empty()) continue;
      Model& model = scene_.models[job.owner->model];
      model.solids.push_back(job.solid);
      model.kinds.push_back(job.kind);
      model.lines.push_back(job.brush->line);
    }
    Distinct<Look> distinct = find_distinct(looks.size(), [&](std::size_t face) { return looks[face]; });
    scene_.look_of_face.resize(looks.size());
    for (std::size_t face = 0; face < looks.size(); ++face) {
      scene_.look_of_face[face] = looks[face].keys == kUndrawn.keys ? kNone : distinct.ids[face];
    }
    scene_.looks = std::move(distinct.values);
  }

  void report(const Context& context) {
    constexpr std::size_t kMostShown = 100;
    std::ranges::stable_sort(remarks_, {}, &Remark::line);
    for (const Remark& remark : std::span(remarks_).first(std::min(remarks_.size(), kMostShown))) {
      context.warn(located_message(path_, place_of(remark.line), remark.text));
    }
    if (remarks_.size() > kMostShown) {
      context.warn(located_message(
          path_, "", fmt::format("{} more brushes and faces have such faults", remarks_.size() - kMostShown)));
    }
  }

  static constexpr Look kUndrawn{{}, kNone};

  Scene& scene_;
  const std::filesystem::path& path_;
  const Map& map_;
  const QbspOptions& options_;
  Scene::Use use_;
  std::vector<TextureRole> roles_;
  std::vector<Owner> owners_;
  std::vector<BrushJob> jobs_;
  std::vector<Remark> remarks_;
};

}  // namespace

Scene::Scene(const std::filesystem::path& path, const Map& map, const QbspOptions& options, const Context& context,
             Use use)
    : scale(reach_of_points(map)), textures(map.textures) {
  SceneReader(*this, path, map, options, use).read(context);
}

}  // namespace partita::quake
