// What the Python package adds to a large batch: the same tree and the same rays, from C++ and from NumPy arrays.
#include <fmt/format.h>

#include <random>

#include "partita/build.h"
#include "partita/query_index.h"
#include "partita/runtime/ray.h"
#include "partita/tree_files.h"
#include "support/bench.h"
#include "support/process.h"
#include "support/shapes.h"

namespace partita::bench {

void bench_python() {
  const char* python = std::getenv("PARTITA_PYTHON");
  if (python == nullptr) return fmt::print("\nNo Python: PARTITA_PYTHON does not name one that can import partita.\n");

  constexpr std::size_t kBatchRays = 1'000'000;
  const Tree tree = with_query_index(build_tree(mesh_of(test::kCorpus[7]), {.kind = TreeKind::kSolidNode}));
  std::mt19937 random(1);
  const auto any_point = [&] {
    return tree.to_world(tree.info.box.center()) + test::random_point(random, 0.35 * length(tree.info.box.size()));
  };
  std::vector<Ray> rays(kBatchRays);
  for (Ray& ray : rays) ray = {any_point(), any_point()};
  const test::ScratchFolder folder;
  write_tree(folder / "tree.pbsp", tree);
  folder.write("rays", {reinterpret_cast<const char*>(rays.data()), rays.size() * sizeof(Ray)});
  const std::string script = std::string(PARTITA_SOURCE_DIR) + "/bench/bindings/python_bench.py";

  const Table table("A million queries from Python, one thread", {"query", "C++, ms", "Python, ms", "ratio"});
  const auto compare = [&](const std::string& query, const std::function<void()>& work) {
    const double own = milliseconds_for(work);
    const test::Outcome outcome =
        test::run_program({python, "-B", script, query, folder / "tree.pbsp", folder / "rays"});
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    table.row({query, brief(own), brief(std::stod(outcome.out)), brief(std::stod(outcome.out) / own)});
  };
  // C++ writes to memory that it already has; Python checks its arguments and makes new arrays.
  std::vector<Hit> hits(kBatchRays);
  std::vector<std::uint32_t> answers(kBatchRays);
  compare("cast_rays", [&] { cast_rays(tree, rays, hits); });
  compare("is_blocked", [&] {
    std::ranges::transform(rays, answers.begin(), [&](const Ray& ray) { return is_blocked(tree, ray); });
  });
  compare("locate", [&] {
    std::ranges::transform(rays, answers.begin(), [&](const Ray& ray) { return locate_leaf(tree, ray.from); });
  });
  compare("is_solid", [&] {
    std::ranges::transform(rays, answers.begin(), [&](const Ray& ray) { return is_solid(tree, ray.from); });
  });
}

}  // namespace partita::bench
