// Figures that are counts, not times: the same bytes everywhere, and the outside checker's verdict on the order.
#include "partita/build.h"
#include "partita/tree_files.h"
#include "support/bench.h"
#include "support/meshcheck.h"
#include "support/simd_targets.h"

namespace partita::bench {

void bench_same_bytes() {
  const Table table("The same bytes", {"run", "models whose .pbsp differs from one thread's"});
  std::vector<std::vector<std::byte>> expected;
  expected.reserve(test::kCorpus.size());
  for (const test::CorpusModel& model : test::kCorpus)
    expected.push_back(pbsp_bytes(build_tree(mesh_of(model), {}, kOneThread)));
  test::for_each_simd_target([&](const std::string& target) {
    int differing = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      differing += pbsp_bytes(build_tree(mesh_of(test::kCorpus[i]))) != expected[i] ? 1 : 0;
    }
    table.row({target + ", all threads", std::to_string(differing)});
  });
}

void bench_order() {
  if (*test::kMeshcheck == '\0') return fmt::print("\nThe order is not checked: meshcheck is absent.\n");
  constexpr int kOrderRays = 20000;
  const Table table("Drawing order, judged by meshcheck",
                    {"case, on all models", "   rays", "wrong rays", "missed or extra hits", "worst area error"});
  const auto print = [&](const std::string& name, const test::OrderFaults& faults) {
    table.row({name, brief(faults.rays), brief(faults.wrong_rays), brief(faults.unmatched_hits),
               fmt::format("{:.0e}", faults.area_error)});
  };

  test::OrderFaults listed;
  test::OrderFaults random_eyes;
  std::mt19937 random(1);
  for (const test::CorpusModel& model : test::kCorpus) {
    const Tree tree = build_tree(mesh_of(model));
    listed.add(test::check_order(model.path(), tree, model.eye, kOrderRays));
    for (int i = 0; i < 4; ++i) {
      random_eyes.add(test::check_order(model.path(), tree, test::random_eye(mesh_of(model), random), kOrderRays));
    }
  }
  print("the listed eye", listed);
  print("4 random eyes", random_eyes);

  const test::ScratchFolder folder;
  for (const test::Displacement& displacement : test::kDisplacements) {
    test::OrderFaults faults;
    for (const test::CorpusModel& model : test::kCorpus) {
      Mesh mesh = mesh_of(model);
      const Vec3 eye = displacement.apply(mesh, model.eye);
      write_mesh(folder / "moved.obj", mesh);
      faults.add(test::check_order(folder / "moved.obj", build_tree(mesh), eye, kOrderRays));
    }
    print(displacement.scale != 1 ? fmt::format("scaled by {:g}", displacement.scale)
                                  : fmt::format("{:g} sizes away", displacement.sizes_away),
          faults);
  }
}

}  // namespace partita::bench
