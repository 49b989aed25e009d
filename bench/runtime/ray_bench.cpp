// Single rays and point tests, beside Embree on the same faces.
#include <fmt/format.h>

#include <numeric>

#include "partita/quake_level.h"
#include "partita/query_index.h"
#include "partita/source.h"
#include "partita/tree_files.h"
#include "support/bench.h"
#include "support/embree_scene.h"
#include "support/quake_maps.h"
#include "support/shapes.h"

namespace partita::bench {
namespace {

constexpr std::size_t kRays = 200'000;

struct RayScene {
  std::string name;
  Mesh mesh;  ///< The faces that stop rays.
  Tree plain;
};

RayScene level_ray_scene(const std::string& name, const std::filesystem::path& path) {
  const Source source = read_source(path);
  RayScene scene{name, {}, tree_of(source, {.kind = TreeKind::kSolidLeaf})};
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
std::vector<Ray> random_rays(const TreeView& tree, bool from_open_space) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  const Box box = tree.info.box.as<double>();
  std::vector<Ray> rays;
  while (rays.size() < kRays) {
    const Vec3 share = test::random_point(random, 0.5);
    const Vec3 from =
        tree.info.origin + box.center() + Vec3{share.x * box.size().x, share.y * box.size().y, share.z * box.size().z};
    const Vec3 way = test::random_point(random, 1);
    if (length(way) < 1 && !(from_open_space && is_solid(tree, from)))
      rays.push_back({from, from + normalized(way) * length(box.size())});
  }
  return rays;
}

template <class Query>
double nanoseconds_each(std::span<const Ray> rays, Query query) {
  volatile double sink = 0;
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
      : table_(title, {"scene", "faces", "Embree, ns", "indexed, ns", "speed-up", "any hit", "no index, ns", "parity, ns",
                       "point, ns", "speed-up", "index, ms", "index, MB"}) {}

  void add(const RayScene& scene) {
    Tree tree;
    const double building = milliseconds_for([&] { tree = with_query_index(scene.plain, kOneThread); });
    const auto megabytes = static_cast<double>(pbsp_bytes(tree).size() - pbsp_bytes(scene.plain).size()) / 1e6;
    EmbreeScene embree(scene.mesh);
    std::vector<Ray> rays = random_rays(tree, true);
    const double theirs = nanoseconds_each(rays, [&](const Ray& ray) { return embree.nearest(ray); });
    const double ours = nanoseconds_each(rays, [&](const Ray& ray) { return cast_ray(tree, ray).fraction; });
    const double plain = nanoseconds_each(std::span(rays).first(kRays / 10),
                                          [&](const Ray& ray) { return cast_ray(scene.plain, ray).fraction; });
    nearest_.push_back(theirs / ours);
    any_.push_back(nanoseconds_each(rays, [&](const Ray& ray) { return embree.is_blocked(ray); }) /
                   nanoseconds_each(rays, [&](const Ray& ray) { return is_blocked(tree, ray); }));
    std::vector<std::string> cells = {scene.name, std::to_string(scene.mesh.face_count()), brief(theirs), brief(ours),
                                      brief(nearest_.back()), brief(any_.back()), brief(plain)};
    if (is_solid_kind(tree.info.kind)) {
      rays = random_rays(tree, false);
      embree.build(RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);
      const double parity = nanoseconds_each(rays, [&](const Ray& ray) { return embree.crossings(ray) % 2; });
      const double point = nanoseconds_each(rays, [&](const Ray& ray) { return is_solid(tree, ray.from); });
      points_.push_back(parity / point);
      cells.insert(cells.end(), {brief(parity), brief(point), brief(points_.back())});
    }
    cells.resize(10);
    cells.insert(cells.end(), {brief(building), brief(megabytes)});
    table_.row(cells);
  }

  void finish() const {
    table_.row({"mean", "", "", "", brief(geometric_mean(nearest_)), brief(geometric_mean(any_)), "", "", "",
                brief(geometric_mean(points_)), "", ""});
  }

 private:
  Table table_;
  std::vector<double> nearest_;
  std::vector<double> any_;
  std::vector<double> points_;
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
