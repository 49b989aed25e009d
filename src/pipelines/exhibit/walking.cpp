#include "pipelines/exhibit/walking.h"

#include "draw/projection.h"
#include "partita/build.h"
#include "partita/runtime/slide.h"
#include "partita/tree_files.h"

namespace partita::exhibit {

Walking::Walking(const Exhibit& exhibit, const Context& context)
    : exhibit_(exhibit), context_(context), up_(draw::up_vector(exhibit.camera.up)) {}

/// A game's own tree only has faces to draw, which need not keep to its cells, so it gets a new tree to collide with.
const Tree& Walking::obstacles() {
  const std::scoped_lock lock(mutex_);
  if (obstacles_) return *obstacles_;
  const Tree& tree = exhibit_.tree;
  if (!exhibit_.is_level) return obstacles_.emplace(collision_tree_of(tree).value_or(tree));
  std::vector<std::uint32_t> blocking;
  for (std::uint32_t fragment = 0; fragment < tree.fragments.size(); ++fragment) {
    if (!tree.is_passable(tree.fragments[fragment])) blocking.push_back(fragment);
  }
  return obstacles_.emplace(build_tree(fragments_as_mesh(tree, blocking), {}, context_));
}

Vec3 Walking::standing_place() {
  constexpr int kStoreys = 16;
  const Walker& walker = exhibit_.walker;
  const Box box = exhibit_.tree.info.box.as<double>();
  const Vec3 size = box.size();
  const double height = dot(size, up_);
  const double half_height = dot(walker.half_size, up_);
  const Vec3 bottom = box.min + (size - up_ * height) * 0.5 + up_ * half_height;
  const Vec3 across{size.x, 0, 0};
  const Vec3 along = size - across - up_ * height;
  const Vec3 aside = (walker.half_size - up_ * half_height) * 3;
  const Vec3 origin = exhibit_.tree.info.origin;
  const auto is_blocked = [](const Slide& fall) {
    return fall.kind == HitKind::kStartSolid || fall.kind == HitKind::kInvalid;
  };
  std::optional<Vec3> floorless;
  for (int storey = 0; storey <= kStoreys; ++storey) {
    const double lift = walker.step_height + height * storey / kStoreys;
    const auto fall_at = [&](Vec3 spot) {
      return slide(obstacles(), Body::box(walker.half_size), origin + spot + up_ * lift,
                   up_ * -(lift + walker.step_height), 1, {.up = up_});
    };
    const auto is_void = [&](Vec3 spot) {
      const Slide fall = fall_at(spot);
      return !is_blocked(fall) && !fall.on_ground;
    };
    for (const double x : {0.0, 0.1, -0.1, 0.25, -0.25, 0.4, -0.4}) {
      for (const double y : {0.0, 0.1, -0.1, 0.25, -0.25, 0.4, -0.4}) {
        const Vec3 spot = bottom + across * x + along * y;
        const Slide fall = fall_at(spot);
        if (is_blocked(fall)) continue;
        // The top of a thin wall is no floor.
        if (fall.on_ground && !is_void(spot + aside) && !is_void(spot - aside))
          return fall.position - origin + up_ * walker.eye_rise;
        if (!floorless) floorless = spot;
      }
    }
  }
  return floorless.value_or(bottom) + up_ * walker.eye_rise;
}

Stride Walking::step(const Stride& from, Vec3 wish, bool jumps, double seconds) {
  // In metres and seconds. Games fall faster than the world does.
  constexpr double kGravity = 25;
  constexpr double kJumpSpeed = 8;
  const Walker& walker = exhibit_.walker;
  const Vec3 to_center = exhibit_.tree.info.origin - up_ * walker.eye_rise;
  // Past the model's edge there is nothing to land on.
  const bool is_below =
      dot(from.eye - exhibit_.surroundings().min, up_) < 2 * dot(walker.half_size, up_) - walker.step_height;
  const double rise = is_below ? std::max(from.rise, 0.0) : from.rise - kGravity * walker.metre * seconds;
  const Slide moved = slide(obstacles(), Body::box(walker.half_size), from.eye + to_center, wish + up_ * rise, seconds,
                            {.up = up_, .step_height = walker.step_height});
  if (moved.kind == HitKind::kStartSolid || moved.kind == HitKind::kInvalid) {
    // Most often its feet are in the floor.
    return {from.eye + (wish + up_ * walker.metre) * seconds, 0, true};
  }
  const bool stands = moved.on_ground || is_below;
  return {moved.position - to_center, jumps && stands ? kJumpSpeed * walker.metre : dot(moved.velocity, up_)};
}

}  // namespace partita::exhibit
