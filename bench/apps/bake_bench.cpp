// `partita compile` to a GLB and its tree, as a whole process.
#include "support/bench.h"
#include "support/processes.h"
#include "support/quake_maps.h"

namespace partita::bench {

void bench_bake() {
  const test::ScratchFolder folder;
  std::vector<std::filesystem::path> inputs = {std::filesystem::path(test::kSourceFolder) /
                                               "examples/quake/cistern.map"};
  for (const char* name : test::kQuakeCorpus) inputs.push_back(test::quake_corpus_path(name + std::string(".map")));
  for (const test::CorpusModel& model : test::kCorpus) inputs.emplace_back(model.path());

  const Table table(
      "Baking, whole process, all threads, one run",
      {"input               ", "faces", "triangles", "convex", "GLB, MB", "tree, MB", "ms", "--no-vis, ms"});
  for (const std::filesystem::path& input : inputs) {
    const auto compile = [&](const char* flag) {
      Measured measured = measure({PARTITA_PROGRAM, "compile", input, "-o", folder / "out.glb", "--json", flag});
      if (measured.outcome.status != 0) throw std::runtime_error(measured.outcome.err);
      return measured;
    };
    const Measured blind = compile("--no-vis");
    const Measured whole = compile("--quiet");
    const auto count = [&](const char* key) { return fmt::format("{}", test::figure(whole.outcome.out, key)); };
    const auto megabytes = [&](const char* name) {
      return brief(static_cast<double>(std::filesystem::file_size(folder / name)) / 1e6);
    };
    table.row({input.filename(), count("input_faces"), count("triangles"), count("convex_colliders"),
               megabytes("out.glb"), megabytes("out.pbsp"), brief(whole.milliseconds), brief(blind.milliseconds)});
  }
}

}  // namespace partita::bench
