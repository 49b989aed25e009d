// The Python package: each call at three sizes, and what it adds to the time of a large batch in C++.
#include <fmt/format.h>

#include <random>

#include "partita/build.h"
#include "partita/query_index.h"
#include "partita/runtime/ray.h"
#include "partita/tree_files.h"
#include "support/bench.h"
#include "support/processes.h"
#include "support/shapes.h"
#include "support/sizes.h"

namespace partita::bench {
namespace {

const char* find_python() { return find_peer("PARTITA_PYTHON", "Python that can import partita"); }

std::string output_of(const char* python, const char* script, Command arguments) {
  arguments.insert(arguments.begin(), {python, "-B", fmt::format("{}/bench/bindings/{}", PARTITA_SOURCE_DIR, script)});
  const test::Outcome outcome = test::run_program(arguments);
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return outcome.out;
}

}  // namespace

void bench_python_calls() {
  const char* python = find_python();
  if (python == nullptr) return;
  const ThreeSizes sizes("Calls from Python, one thread");
  std::array<std::istringstream, 3> lines;
  for (std::size_t size = 0; size < lines.size(); ++size)
    lines[size].str(output_of(python, "python_calls.py", {sizes.folder(size)}));
  std::array<double, 3> times{};
  for (std::string name; lines[0].peek() != EOF; sizes.row(name, times)) {
    for (std::size_t size = 0; size < lines.size(); ++size) std::getline(lines[size] >> times[size] >> std::ws, name);
  }
}

void bench_python() {
  const char* python = find_python();
  if (python == nullptr) return;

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

  const Table table("A million queries from Python, one thread", {"query", "C++, ms", "Python, ms", "ratio"});
  const auto compare = [&](const std::string& query, const std::function<void()>& work) {
    const double own = milliseconds_for(work);
    const double other =
        std::stod(output_of(python, "python_bench.py", {query, folder / "tree.pbsp", folder / "rays"}));
    table.row({query, brief(own), brief(other), brief(other / own)});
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
