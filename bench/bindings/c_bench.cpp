// What the C interface and `partita query` add to the runtime's own time.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <partita.h>

#include "partita/query_index.h"
#include "partita/runtime/slide.h"
#include "partita/tree_files.h"
#include "support/bench.h"
#include "support/process.h"
#include "support/warren.h"

namespace partita::bench {
namespace {

class InterfaceBench {
 public:
  InterfaceBench() {
    write_tree(path_, tree_);
    if (partita_open(path_.c_str(), &handle_) != PARTITA_OK) throw std::runtime_error(partita_last_error());
    for (std::size_t i = 0; i < kQueries; ++i) {
      const Ray ray = rays_.emplace_back(Ray{warren_.empty_point().second, warren_.empty_point().second});
      c_rays_.push_back({{ray.from.x, ray.from.y, ray.from.z}, {ray.to.x, ray.to.y, ray.to.z}});
    }
  }
  InterfaceBench(const InterfaceBench&) = delete;
  InterfaceBench& operator=(const InterfaceBench&) = delete;
  ~InterfaceBench() { partita_tree_destroy(handle_); }

  void run() {
    const PartitaBody box = partita_box_body({0.1, 0.1, 0.1});
    const Body body = Body::box({0.1, 0.1, 0.1});
    bool flag = false;
    PartitaHit hit;
    PartitaSlide moved;
    const auto solid = [&](const Ray& ray) { return is_solid(tree_, ray.from); };
    const auto cast = [&](const Ray& ray) { return cast_ray(tree_, ray); };
    const auto swept = [&](const Ray& ray) { return sweep(tree_, body, ray); };
    const auto slid = [&](const Ray& ray) { return slide(tree_, body, ray.from, {1, -1, 1}, 0.5); };
    const auto seen = [&](const Ray& ray) { return sees(tree_, ray.from, ray.to); };
    compare("point", "point {0}", solid, [&](const PartitaRay& ray) { partita_is_solid(handle_, ray.from, &flag); });
    compare("ray", "ray {0} {1}", cast, [&](const PartitaRay& ray) { partita_cast_ray(handle_, &ray, nullptr, &hit); });
    compare("box", "box .1 .1 .1 {0} {1}", swept,
            [&](const PartitaRay& ray) { partita_sweep(handle_, &box, &ray, nullptr, &hit); });
    compare("slide", "slide box .1 .1 .1 {0} 1 -1 1 .5", slid, [&](const PartitaRay& ray) {
      partita_slide(handle_, &box, ray.from, {1, -1, 1}, 0.5, nullptr, &moved);
    });
    compare("sees", "sees {0} {1}", seen,
            [&](const PartitaRay& ray) { partita_sees(handle_, ray.from, ray.to, &flag); });

    std::vector<Hit> hits(kQueries);
    std::vector<PartitaHit> c_hits(kQueries);
    const std::string alone = nanoseconds_each([&] { cast_rays(tree_, rays_, hits); });
    for (const std::uint32_t threads : {1U, 0U}) {
      PartitaRayOptions options = partita_default_ray_options();
      options.threads = threads;
      const auto batch = [&] { partita_cast_rays(handle_, c_rays_.data(), kQueries, &options, c_hits.data()); };
      table_.row(
          {threads == 1 ? "batch of rays" : "on all threads", threads == 1 ? alone : "", nanoseconds_each(batch), ""});
    }
  }

 private:
  static constexpr std::size_t kQueries = 20'000;

  static std::string nanoseconds_each(const std::function<void()>& work) {
    return brief(milliseconds_for(work) * 1e6 / kQueries);
  }

  template <class Direct, class ThroughC>
  void compare(const std::string& name, const char* line, Direct direct, ThroughC through_c) {
    const auto all_direct = [&] {
      for (const Ray& ray : rays_) benchmark::DoNotOptimize(direct(ray));
    };
    const auto all_through_c = [&] {
      for (const PartitaRay& ray : c_rays_) through_c(ray);
    };
    table_.row({name, nanoseconds_each(all_direct), nanoseconds_each(all_through_c), brief(million_lines(line))});
  }

  double million_lines(const char* line) {
    const auto text = [](Vec3 point) { return fmt::format("{:.4f} {:.4f} {:.4f}", point.x, point.y, point.z); };
    std::string some;
    for (const Ray& ray : rays_) some += fmt::format(fmt::runtime(line), text(ray.from), text(ray.to)) + '\n';
    std::string lines;
    for (std::size_t i = 0; i < 1'000'000 / kQueries; ++i) lines += some;
    const test::Outcome outcome =
        test::run_program({test::kProgram, "query", path_, "--json"}, folder_.write("lines", lines));
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    return 1000 * test::figure(outcome.out, "work");
  }

  Table table_{"The C interface and the query command", {"query         ", "C++, ns", "C, ns", "a million lines, ms"}};
  test::Warren warren_{{.size = {40, 40, 2}, .solid_share = 0.45, .door_share = 0, .turned = true}};
  Tree tree_ = with_query_index(with_visibility(warren_.tree()));
  test::ScratchFolder folder_;
  std::string path_ = folder_ / "warren.pbsp";
  PartitaTree* handle_ = nullptr;
  std::vector<Ray> rays_;
  std::vector<PartitaRay> c_rays_;
};

}  // namespace

void bench_interfaces() { InterfaceBench().run(); }

}  // namespace partita::bench
