// What a game pays each frame for visibility, on a large level of tunnels and doors.
#include <benchmark/benchmark.h>

#include "support/bench.h"
#include "support/warren.h"

namespace partita::bench {

void bench_sight() {
  const Table table("Queries of visibility, one thread",
                    {"empty leaves", "doors", "walk the frustum, us", "fragments", "make a Sight, us",
                     "that and its walk, us", "fragments", "filter a box, ns", "point sees point, ns"});
  for (const int side : {40, 125}) {
    test::Warren warren({.size = {side, side, 2}, .solid_share = 0.55, .door_share = 0.1});
    const Tree tree = with_visibility(warren.tree(), {}, warren.unseen_doors());
    std::vector<Vec3> points(1000);
    for (Vec3& point : points) point = warren.empty_point().second;
    const auto nanoseconds_each = [&](auto work) {
      return 1e6 / static_cast<double>(points.size()) * milliseconds_for([&] {
               for (std::size_t i = 0; i < points.size(); ++i) work(points[i], points[(i + 1) % points.size()]);
             });
    };
    std::vector<std::uint64_t> scratch(Sight::scratch_size(tree));
    struct Frames {
      double microseconds;
      double fragments;
    };
    const auto frames_of = [&](auto draw) {
      double fragments = 0;
      double frames = 0;
      const double time = nanoseconds_each([&](Vec3 eye, Vec3 target) {
        const std::array<Plane, 5> frustum = perspective_frustum(eye, target - eye, {0, 0, 1}, 1.2, 1.6, 0.01);
        draw(View{.eye = eye, .frustum = frustum}, [&](std::uint32_t /*fragment*/) { ++fragments; });
        ++frames;
      });
      return Frames{time / 1000, fragments / frames};
    };
    const Frames whole = frames_of([&](const View& view, auto count) { walk(tree, view, count); });
    const Frames looking =
        frames_of([&](const View& view, auto /*count*/) { benchmark::DoNotOptimize(Sight(tree, view, scratch)); });
    const Frames culled =
        frames_of([&](const View& view, auto count) { walk_visible(tree, view, Sight(tree, view, scratch), count); });

    const Sight client(tree, {.eye = points[0]}, scratch);
    const Vec3 half{0.2, 0.2, 0.4};
    const double filtering = nanoseconds_each([&](Vec3 at, Vec3 /*next*/) {
      benchmark::DoNotOptimize(client.sees(Box{at - half, at + half}));
    });
    const double asking = nanoseconds_each([&](Vec3 from, Vec3 to) { benchmark::DoNotOptimize(sees(tree, from, to)); });
    table.row({std::to_string(tree.visibility.leaves.size()), std::to_string(tree.visibility.doors.size()),
               brief(whole.microseconds), brief(whole.fragments), brief(looking.microseconds),
               brief(culled.microseconds), brief(culled.fragments), brief(filtering), brief(asking)});
  }
}

}  // namespace partita::bench
