// A player's box through the collision trees of the corpus maps, beside Bullet; and the proofs by brute force.
#include <btBulletCollisionCommon.h>
#include <fmt/format.h>

#include <deque>
#include <numeric>

#include "base/parallel.h"
#include "partita/build.h"
#include "partita/query_index.h"
#include "support/bench.h"
#include "support/brute_force.h"
#include "support/collision_trials.h"
#include "support/level_walk.h"
#include "support/quake_maps.h"

namespace partita::bench {
namespace {

btVector3 to_bullet(Vec3 point) {
  return {static_cast<btScalar>(point.x), static_cast<btScalar>(point.y), static_cast<btScalar>(point.z)};
}

/// The level in both of the ways that Bullet's users give it: as one mesh, or as a convex hull for each brush.
class BulletLevel {
 public:
  BulletLevel(const test::CollisionLevel& level, bool as_mesh) {
    if (as_mesh) {
      std::vector<std::uint32_t> all(level.tree().fragments.size());
      std::iota(all.begin(), all.end(), 0U);
      for (const test::Triangle& at : test::triangles_of(fragments_as_mesh(level.tree(), all)))
        mesh_.addTriangle(to_bullet(at[0]), to_bullet(at[1]), to_bullet(at[2]));
      add(std::make_unique<btBvhTriangleMeshShape>(&mesh_, true));
    }
    for (std::size_t brush = 0; !as_mesh && brush < level.brush_count(); ++brush) {
      auto hull = std::make_unique<btConvexHullShape>();
      for (const test::Triangle& triangle : level.triangles_of_brush(brush)) {
        for (const Vec3 corner : triangle) hull->addPoint(to_bullet(corner));
      }
      hull->optimizeConvexHull();
      add(std::move(hull));
    }
    broadphase_.optimize();
  }

  [[nodiscard]] double fraction(const btConvexShape& shape, const Ray& path) const {
    btCollisionWorld::ClosestConvexResultCallback result(to_bullet(path.from), to_bullet(path.to));
    world_.convexSweepTest(&shape, btTransform(btQuaternion::getIdentity(), to_bullet(path.from)),
                           btTransform(btQuaternion::getIdentity(), to_bullet(path.to)), result);
    return result.m_closestHitFraction;
  }

 private:
  void add(std::unique_ptr<btCollisionShape> shape) {
    objects_.emplace_back().setCollisionShape(shapes_.emplace_back(std::move(shape)).get());
    world_.addCollisionObject(&objects_.back(), btBroadphaseProxy::StaticFilter, btBroadphaseProxy::DefaultFilter);
  }

  btTriangleMesh mesh_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::deque<btCollisionObject> objects_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
};

/// Half start anywhere in the open, and half just over the floor below such a place.
std::vector<Ray> random_paths(const test::CollisionLevel& level, double distance) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  std::vector<Ray> paths;
  while (paths.size() < 2000) {
    Vec3 from = level.free_place(test::kPlayerBox, random);
    const Ray drop{from, from - Vec3{0, 0, 4096}};
    if (const Hit hit = sweep(level.tree(), test::kPlayerBox, drop); hit && paths.size() % 2 == 0)
      from.z = std::min(from.z, hit.point_on(drop).z + 1);
    paths.push_back({from, from + normalized(test::random_point(random, 1)) * distance});
  }
  return paths;
}

template <class Query>
double microseconds_each(std::span<const Ray> paths, Query query) {
  [[maybe_unused]] volatile double sink = 0;
  return 1e3 / static_cast<double>(paths.size()) * milliseconds_for([&] {
           for (const Ray& path : paths) sink = query(path);
         });
}

std::vector<std::string> corpus_maps() {
  std::vector<std::string> names(test::kQuakeCorpus.begin(), test::kQuakeCorpus.end());
  std::erase_if(names, [](const std::string& name) { return !exists(test::quake_corpus_path(name + ".map")); });
  return names;
}

}  // namespace

void bench_sweeps() {
  const Table table("Sweeps of a player through Quake maps, one thread, in microseconds",
                    {"map", "32 units: Bullet", "box", "speed-up", "512 units: Bullet", "box", "speed-up", "capsule",
                     "speed-up", "slide"});
  const btBoxShape box(to_bullet(test::kPlayerBox.half));
  const btCapsuleShapeZ capsule(16, 24);
  struct Case {
    double distance;
    const btConvexShape* shape;
    Body body;
    std::vector<double> speedups{};
  };
  std::array<Case, 3> cases = {
      {{32, &box, test::kPlayerBox}, {512, &box, test::kPlayerBox}, {512, &capsule, Body::capsule({0, 0, 12}, 16)}}};
  for (const std::string& name : corpus_maps()) {
    const test::CollisionLevel level(test::quake_corpus_path(name + ".map"));
    const Tree tree = with_query_index(level.tree());
    const BulletLevel as_mesh(level, true);
    const BulletLevel as_hulls(level, false);
    std::vector<std::string> cells = {name};
    for (Case& each : cases) {
      const std::vector<Ray> paths = random_paths(level, each.distance);
      const auto time_of = [&](const BulletLevel& bullet) {
        return microseconds_each(paths, [&](const Ray& path) { return bullet.fraction(*each.shape, path); });
      };
      const double theirs = std::min(time_of(as_mesh), time_of(as_hulls));
      const double ours =
          microseconds_each(paths, [&](const Ray& path) { return sweep(tree, each.body, path).fraction; });
      each.speedups.push_back(theirs / ours);
      if (each.shape == &box) cells.push_back(brief(theirs));
      cells.insert(cells.end(), {brief(ours), brief(theirs / ours)});
    }
    cells.push_back(brief(microseconds_each(random_paths(level, 32), [&](const Ray& path) {
      const SlideOptions options{.up = {0, 0, 1}, .step_height = 18};
      return slide(tree, test::kPlayerBox, path.from, path.to - path.from, 1, options).position.z;
    })));
    table.row(cells);
  }
  const auto mean = [&](std::size_t index) { return brief(geometric_mean(cases[index].speedups)); };
  table.row({"mean", "", "", mean(0), "", "", mean(1), "", mean(2), ""});
}

void bench_slides() {
  const Table table("Random slides through Quake maps", {"body", "moves", "in solid", "steps", "clear moves", "snags"});
  const std::vector<std::string> names = corpus_maps();
  std::vector<std::array<test::WalkTally, 2>> tallies(names.size());
  parallel_each(names.size(), 1, [&](std::size_t i) {
    const test::CollisionLevel level(test::quake_corpus_path(names[i] + ".map"));
    test::wander(level, test::kPlayerBox, 1'000'000 / names.size() + 1, tallies[i][0]);
    test::wander(level, Body::capsule({0, 0, 12}, 16), 2000, tallies[i][1]);
  });
  for (std::size_t body = 0; body < 2; ++body) {
    std::vector<std::string> cells = {body == 0 ? "box" : "capsule"};
    for (const auto count : {&test::WalkTally::moves, &test::WalkTally::in_solid, &test::WalkTally::steps,
                             &test::WalkTally::clear_moves, &test::WalkTally::snags}) {
      std::size_t sum = 0;
      for (const auto& tally : tallies) sum += tally[body].*count;
      cells.push_back(std::to_string(sum));
    }
    table.row(cells);
  }
}

void bench_contacts() {
  const Table table("Queries against brute force", {"model", "rays", "sweeps", "points", "disagreements"});
  for (const test::CorpusModel& model : test::kCorpus) {
    const Mesh mesh = triangulate(mesh_of(model));
    if (mesh.face_count() > 30'000) continue;
    const Tree plain = build_tree(mesh, {.kind = model.closed ? TreeKind::kSolidLeaf : TreeKind::kNode});
    const std::array<Tree, 2> trees = {plain, with_query_index(plain)};
    std::atomic<int> points = 0;
    std::atomic<int> faults = 0;
    const auto note = [&](const std::string& fault) {
      if (!fault.empty() && faults++ < 5) fmt::print(stderr, "{}: {}\n", model.name, fault);
    };
    parallel_each(trees.size(), 1, [&](std::size_t turn) {
      test::CollisionTrials trials(trees[turn], mesh, static_cast<unsigned>(turn));
      for (int i = 0; i < 2000; ++i) note(trials.judge_ray(trials.next_ray()));
      for (int i = 0; i < 100; ++i) {
        Body body = trials.next_body();
        body = {body.half * 0.1, body.radius * 0.1, body.is_round};
        note(trials.judge_sweep(body, trials.next_path(body)));
        const Vec3 point = trials.next_point();
        if (!model.closed || trials.distance_from_mesh(point) < trials.give()) continue;
        ++points;
        note(is_solid(trees[turn], point) == (test::winding_number(mesh, point) > 0) ? "" : "a point is wrong");
      }
    });
    table.row({std::string(model.name), "4000", "200", std::to_string(points), std::to_string(faults)});
  }
}

}  // namespace partita::bench
