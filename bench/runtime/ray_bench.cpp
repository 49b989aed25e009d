// Single rays and point tests, beside Embree on the same faces.
#include <fmt/format.h>

#include <chrono>
#include <functional>

#include "partita/quake_level.h"
#include "partita/query_index.h"
#include "partita/source.h"
#include "pipelines/quake/world_tree.h"
#include "support/bench.h"
#include "support/embree_scene.h"
#include "support/quake_maps.h"
#include "support/shapes.h"

namespace partita::bench {
namespace {

constexpr std::size_t kRays = 100'000;

struct RayScene {
  std::string name;
  Mesh mesh;  ///< The faces that stop rays.
  Tree plain;
  /// Where a player could be, if the tree alone does not say.
  std::function<bool(Vec3)> is_open = [](Vec3 /*point*/) { return true; };
};

RayScene level_ray_scene(const std::string& name, const std::filesystem::path& path) {
  const Source source = read_source(path);
  RayScene scene{name, {}, tree_of(source, {.kind = TreeKind::kSolidLeaf})};
  const quake::Bsp bsp = quake::read_bsp(path);
  scene.is_open = [leaves = bsp.leaves, world = quake::WorldTree(path, bsp)](Vec3 point) {
    const std::uint32_t leaf = world.leaf_at(point);
    return leaf != 0 && leaves[leaf].contents != quake::kSky;
  };
  const Mesh& all = std::get<Mesh>(source.content);
  scene.mesh.positions = all.positions;
  for (std::size_t face = 0; face < all.face_count(); ++face) {
    if (scene.plain.passable[face] != 0) continue;
    scene.mesh.corners.insert(scene.mesh.corners.end(), all.face(face).begin(), all.face(face).end());
    scene.mesh.end_face();
  }
  return scene;
}

/// In any direction, and longer than the scene. They start anywhere in its box, or only in its open space.
std::vector<Ray> random_rays(const RayScene& scene, bool from_open_space) {
  const Tree& tree = scene.plain;
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  const Box box = tree.info.box.as<double>();
  std::vector<Ray> rays;
  while (rays.size() < kRays) {
    const Vec3 share = test::random_point(random, 0.5);
    const Vec3 from =
        tree.info.origin + box.center() + Vec3{share.x * box.size().x, share.y * box.size().y, share.z * box.size().z};
    const Vec3 way = test::random_point(random, 1);
    if (length(way) < 1 && (!from_open_space || (scene.is_open(from) && !is_solid(tree, from))))
      rays.push_back({from, from + normalized(way) * length(box.size())});
  }
  return rays;
}

template <class Query>
double nanoseconds_each(std::span<const Ray> rays, Query query) {
  [[maybe_unused]] volatile double sink = 0;
  const double time = milliseconds_for([&] {
    double sum = 0;
    for (const Ray& ray : rays) sum += static_cast<double>(query(ray));
    sink = sum;
  });
  return time * 1e6 / static_cast<double>(rays.size());
}

class RayTable {
 public:
  explicit RayTable(const std::string& title)
      : table_(title, {"scene", "faces", "Embree, ns", "ours, ns", "speed-up", "from the open: Embree, ns", "ours, ns",
                       "speed-up", "any hit", "sight", "no index, ns", "parity, ns", "point, ns", "speed-up",
                       "index, ms", "index, MB"}) {}

  void add(const RayScene& scene) {
    const auto start = std::chrono::steady_clock::now();
    const Tree tree = with_query_index(scene.plain, kOneThread);
    const std::chrono::duration<double, std::milli> building = std::chrono::steady_clock::now() - start;
    EmbreeScene embree(scene.mesh);
    std::vector<std::string> cells = {scene.name, std::to_string(scene.mesh.face_count())};
    const auto compare = [&](std::size_t column, std::span<const Ray> rays, auto their_query, auto our_query) {
      const double theirs = nanoseconds_each(rays, their_query);
      const double ours = nanoseconds_each(rays, our_query);
      speedups_[column].push_back(theirs / ours);
      if (column != kAnyHit && column != kSight) cells.insert(cells.end(), {brief(theirs), brief(ours)});
      cells.push_back(brief(theirs / ours));
    };
    const auto their_nearest = [&](const Ray& ray) { return embree.nearest(ray); };
    const auto our_nearest = [&](const Ray& ray) { return cast_ray(tree, ray).fraction; };
    const std::vector<Ray> anywhere = random_rays(scene, false);
    const std::vector<Ray> open = random_rays(scene, true);
    compare(0, anywhere, their_nearest, our_nearest);
    compare(1, open, their_nearest, our_nearest);
    const auto their_any = [&](const Ray& ray) { return embree.is_blocked(ray); };
    const auto our_any = [&](const Ray& ray) { return is_blocked(tree, ray); };
    compare(kAnyHit, open, their_any, our_any);
    std::vector<Ray> lines_of_sight = open;
    for (std::size_t i = 0; i < kRays; ++i) lines_of_sight[i].to = open[(i + kRays / 2 + 1) % kRays].from;
    compare(kSight, lines_of_sight, their_any, our_any);
    cells.push_back(brief(nanoseconds_each(std::span(open).first(kRays / 10),
                                           [&](const Ray& ray) { return cast_ray(scene.plain, ray).fraction; })));
    if (is_solid_kind(tree.info.kind)) {
      embree.build(RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);
      compare(
          3, anywhere, [&](const Ray& ray) { return embree.crossings(ray) % 2; },
          [&](const Ray& ray) { return is_solid(tree, ray.from); });
    }
    cells.resize(14);
    cells.insert(cells.end(), {brief(building.count()), brief(static_cast<double>(tree.index.size_bytes()) / 1e6)});
    table_.row(cells);
  }

  void finish() const {
    const auto mean = [&](std::size_t column) { return brief(geometric_mean(speedups_[column])); };
    table_.row(
        {"mean", "", "", "", mean(0), "", "", mean(1), mean(kAnyHit), mean(kSight), "", "", "", mean(3), "", ""});
  }

 private:
  static constexpr std::size_t kAnyHit = 2;
  static constexpr std::size_t kSight = 4;

  Table table_;
  std::array<std::vector<double>, 5> speedups_;
};

}  // namespace

void bench_level_rays() {
  RayTable table("Rays and points in Quake levels, one thread");
  for (const std::string name : test::kQuakeCorpus) {
    const std::filesystem::path path = test::quake_corpus_path("reference/" + name + ".bsp");
    if (std::filesystem::exists(path)) table.add(level_ray_scene(name, path));
  }
  table.finish();
}

void bench_mesh_rays() {
  RayTable table("Rays and points in meshes, one thread");
  for (const test::CorpusModel& model : test::kCorpus) {
    const Mesh& mesh = mesh_of(model);
    table.add({std::string(model.name), mesh,
               build_tree(mesh, {.kind = model.closed ? TreeKind::kSolidLeaf : TreeKind::kNode})});
  }
  table.finish();
}

}  // namespace partita::bench
