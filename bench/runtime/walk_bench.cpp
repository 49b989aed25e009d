// Ordering all fragments from a new eye, beside sorting them by depth.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <random>

#include "partita/build.h"
#include "support/bench.h"
#include "support/shapes.h"

namespace partita::bench {
namespace {

/// The sort is given each fragment's centre for free.
double sort_milliseconds(const Tree& tree, const std::function<Vec3()>& next_eye) {
  std::vector<Vec3f> centers;
  for (const Fragment& fragment : tree.fragments) {
    Vec3f sum;
    for (const Vec3f vertex : tree.vertices_of(fragment)) sum = sum + vertex;
    centers.push_back(sum * (1 / static_cast<float>(fragment.vertex_count)));
  }
  std::vector<std::pair<float, std::uint32_t>> keys(centers.size());
  return milliseconds_for([&] {
    const Vec3f eye = tree.to_local(next_eye()).as<float>();
    for (std::uint32_t i = 0; i < keys.size(); ++i) keys[i] = {dot(centers[i] - eye, centers[i] - eye), i};
    std::ranges::sort(keys, std::greater{}, &std::pair<float, std::uint32_t>::first);
    benchmark::DoNotOptimize(keys.data());
  });
}

}  // namespace

void bench_walk() {
  const Table table("Ordering every fragment, one thread",
                    {"model", "fragments", "std::sort, ms", "walk, ms", "times faster", "ranks, ms", "times faster",
                     "locate a point, ns"});
  for (const test::CorpusModel& model : {test::kCorpus[0], test::kCorpus[2], test::kCorpus[9]}) {
    const Tree tree = build_tree(mesh_of(model));
    std::mt19937 random(1);
    const auto next_eye = [&] { return model.eye + test::random_point(random, 0.05 * length(tree.info.box.size())); };
    std::vector<std::uint32_t> order(tree.fragments.size());
    const double sorting = sort_milliseconds(tree, next_eye);
    const double walking = milliseconds_for([&] {
      std::uint32_t* next = order.data();
      walk(tree, {.eye = next_eye()}, [&](std::uint32_t fragment) { *next++ = fragment; });
      benchmark::DoNotOptimize(order.data());
    });
    const double ranking = milliseconds_for([&] { rank_fragments(tree, {.eye = next_eye()}, order); });

    std::vector<Vec3> points(100000);
    for (Vec3& point : points) {
      const Vec3 share = test::random_point(random, 0.5);
      const Vec3 size = tree.info.box.size().as<double>();
      point = tree.to_world(tree.info.box.center()) + Vec3{share.x * size.x, share.y * size.y, share.z * size.z};
    }
    const double locating = milliseconds_for([&] {
      for (const Vec3& point : points) benchmark::DoNotOptimize(locate_leaf(tree, point));
    });
    table.row({std::string(model.name), std::to_string(order.size()), brief(sorting), brief(walking),
               brief(sorting / walking), brief(ranking), brief(sorting / ranking),
               brief(locating * 1e6 / static_cast<double>(points.size()))});
  }
}

}  // namespace partita::bench
