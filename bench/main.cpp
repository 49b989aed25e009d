// Prints every measured figure as Markdown tables. Arguments name the sections to run; none runs them all.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <thread>

#include "support/bench.h"

namespace {

using namespace partita::bench;

struct Section {
  std::string_view name;
  void (*run)();
};

constexpr auto kSections = std::to_array<Section>({{"build", bench_build},
                                                   {"kinds", bench_kinds},
                                                   {"scaling", bench_scaling},
                                                   {"walk", bench_walk},
                                                   {"scenes", bench_scenes},
                                                   {"sight", bench_sight},
                                                   {"level-rays", bench_level_rays},
                                                   {"mesh-rays", bench_mesh_rays},
                                                   {"sweeps", bench_sweeps},
                                                   {"slides", bench_slides},
                                                   {"contacts", bench_contacts},
                                                   {"mesh-pvs", bench_mesh_pvs},
                                                   {"csg", bench_csg},
                                                   {"csg-checks", bench_csg_checks},
                                                   {"csg-chain", bench_csg_chain},
                                                   {"csg-large", bench_csg_large},
                                                   {"pictures", bench_pictures},
                                                   {"vector", bench_vector},
                                                   {"vector-viewers", bench_vector_viewers},
                                                   {"commands", bench_commands},
                                                   {"c-calls", bench_c_calls},
                                                   {"python-calls", bench_python_calls},
                                                   {"interfaces", bench_interfaces},
                                                   {"python", bench_python},
                                                   {"qbsp", bench_qbsp},
                                                   {"bake", bench_bake},
                                                   {"light", bench_light},
                                                   {"compile", bench_compile},
                                                   {"mesh-light", bench_mesh_light},
                                                   {"vis", bench_vis},
                                                   {"vis-large", bench_vis_large},
                                                   {"sight-lines", bench_sight_lines},
                                                   {"nodes", bench_nodes},
                                                   {"reject", bench_reject},
                                                   {"dungeons", bench_dungeons},
                                                   {"bytes", bench_same_bytes},
                                                   {"order", bench_order}});

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  const std::vector<std::string_view> wanted(argv + 1, argv + argc);
  for (const std::string_view name : wanted) {
    if (std::ranges::find(kSections, name, &Section::name) != kSections.end()) continue;
    fmt::print(stderr, "unknown section \"{}\"; the sections are:", name);
    for (const Section& section : kSections) fmt::print(stderr, " {}", section.name);
    fmt::print(stderr, "\n");
    return 2;
  }
  if (!std::filesystem::exists(partita::test::kCorpus[0].path())) {
    fmt::print(stderr, "skipped: the mesh corpus is absent from ../shared\n");
    return 0;
  }

  fmt::print("{} cores, {}\n", std::thread::hardware_concurrency(),
             hwy::TargetName(hwy::SupportedAndGeneratedTargets()[0]));
  for (const Section& section : kSections) {
    if (wanted.empty() || std::ranges::find(wanted, section.name) != wanted.end()) section.run();
  }
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return 1;
}
