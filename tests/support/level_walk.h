// A player who wanders through a map at random, watched by brute force on its brushes. For tests and benchmarks.
#pragma once

#include <random>

#include "partita/runtime/locate.h"
#include "partita/runtime/slide.h"
#include "pipelines/quake/collision.h"
#include "pipelines/quake/sealing.h"
#include "support/brute_contact.h"

namespace partita::test {

inline constexpr Body kPlayerBox = Body::box({16, 16, 28});

class CollisionLevel {
 public:
  explicit CollisionLevel(const std::filesystem::path& map)
      : scene_(map, quake::read_map(map), {}, {}),
        brushes_(quake::colliding_solids(scene_.models[0])),
        tree_(quake::collision_tree(scene_, quake::seal(map, scene_, {}).interior.get(), {})) {}

  [[nodiscard]] const Tree& tree() const { return tree_; }
  [[nodiscard]] std::size_t brush_count() const { return brushes_.size(); }

  [[nodiscard]] std::vector<Triangle> triangles_of_brush(std::size_t brush) const {
    std::vector<Triangle> triangles;
    for (const Polygon* face : brushes_[brush].faces) {
      const auto at = [&](std::size_t corner) { return scene_.scale.grid.to_world(face->position(corner)); };
      for (std::size_t i = 2; face != nullptr && i < face->size(); ++i) {
        if (length(cross(at(i - 1) - at(0), at(i) - at(0))) > 1e-3) triangles.push_back({at(0), at(i - 1), at(i)});
      }
    }
    return triangles;
  }

  /// Whether the body, with `more` added to its sizes, meets any brush on its way.
  [[nodiscard]] bool meets_brush(const Body& body, const Ray& path, double more) const {
    Box box;
    box.add(path.from);
    box.add(path.to);
    std::vector<std::uint32_t> near;
    const Vec3 half = absolute(body.half);
    brushes_.find(scene_.scale.snap(Box{box.min - half, box.max + half}.grown(body.radius + 1)), near);
    return std::ranges::any_of(near, [&](std::uint32_t brush) {
      return brushes_[brush].holds(scene_.scale.grid.to_steps(path.from), 0) ||
             first_overlap(triangles_of_brush(brush), body, path, more) <= 1;
    });
  }

  /// Somewhere in the open that has room for the body.
  Vec3 free_place(const Body& body, std::mt19937& random) const {
    for (std::uniform_real_distribution<double> share;;) {
      const Box box = tree_.info.box.as<double>();
      const Vec3 at =
          box.min + Vec3{box.size().x * share(random), box.size().y * share(random), box.size().z * share(random)};
      if (!is_solid(tree_, at) && !sweep(tree_, body, {at, at})) return at;
    }
  }

 private:
  quake::Scene scene_;
  SolidSet brushes_;
  Tree tree_;
};

struct WalkTally {
  std::size_t moves = 0;
  std::size_t in_solid = 0;
  /// Moves over ground that brute force finds clear, and those of them that fell short.
  std::size_t clear_moves = 0;
  std::size_t snags = 0;
  std::size_t steps = 0;
};

inline void wander(const CollisionLevel& level, const Body& body, std::size_t moves, WalkTally& tally) {
  constexpr double kSeconds = 0.05;
  const double skin = 16 * level.tree().info.tolerance;
  std::mt19937 random(static_cast<unsigned>(tally.moves));
  std::uniform_real_distribution<double> speed(-400, 400);
  Slide state;
  Vec3 wish;
  for (std::size_t move = 0; move < moves; ++move, ++tally.moves) {
    if (move % 200 == 0) state = {.position = level.free_place(body, random)};
    // Most seams run along an axis.
    if (random() % 8 == 0) wish = {random() % 4 == 0 ? 0 : speed(random), random() % 4 == 0 ? 0 : speed(random), 0};
    const bool jumps = state.on_ground && random() % 32 == 0;
    const Vec3 velocity = wish + Vec3{0, 0, jumps ? 270 : std::max(state.velocity.z - 800 * kSeconds, -900.0)};
    const Slide last = std::exchange(
        state, slide(level.tree(), body, state.position, velocity, kSeconds, {.up = {0, 0, 1}, .step_height = 18}));
    const bool is_inside = level.meets_brush(body, {state.position, state.position}, -0.01);
    tally.in_solid += state.kind > HitKind::kHit || is_inside ? 1 : 0;
    tally.steps += state.stepped ? 1 : 0;
    if (!last.on_ground || jumps || wish == Vec3{}) continue;
    const Vec3 over_ground = (wish - Vec3{0, 0, dot(wish, last.ground_normal) / last.ground_normal.z}) * kSeconds;
    const Vec3 target = last.position + over_ground;
    const bool stays_over_ground = level.meets_brush(body, {target, target - Vec3{0, 0, 2 * skin}}, 0);
    if (!stays_over_ground || level.meets_brush(body, {last.position, target}, skin / 8)) continue;
    ++tally.clear_moves;
    tally.snags += std::hypot(state.position.x - target.x, state.position.y - target.y) > 2 * skin ? 1 : 0;
  }
}

}  // namespace partita::test
