// `partita light` on the tree of a mesh, as a whole process.
#include "partita/source.h"
#include "partita/tree_files.h"
#include "support/bench.h"
#include "support/processes.h"

namespace partita::bench {

void bench_mesh_light() {
  const test::ScratchFolder folder;
  const std::string file = folder / "tree.pbsp";
  const Table table("Lighting the tree of a mesh, whole process, one thread, one run",
                    {"model               ", "faces", "charts", "atlas    ", "   s", "--draft, s", "peak MB"});
  const auto light = [&](const std::string& name, const Tree& tree, const Command& flags) {
    write_tree(file, tree);
    const auto run = [&](const char* flag) {
      Command command = {PARTITA_PROGRAM, "light", file, "--json", "--threads=1", flag};
      command.insert(command.end(), flags.begin(), flags.end());
      Measured measured = measure(command, true);
      if (measured.outcome.status != 0) throw std::runtime_error(measured.outcome.err);
      return measured;
    };
    const Measured full = run("--quiet");
    const auto count = [&](const char* key) { return fmt::format("{}", test::figure(full.outcome.out, key)); };
    table.row({name, std::to_string(tree.info.input_faces), count("charts"),
               count("atlas_width") + "x" + count("atlas_height"), brief(full.milliseconds / 1000),
               brief(run("--draft").milliseconds / 1000), brief(full.peak_bytes / 1e6)});
    return test::figure(full.outcome.out, "luxel_size");
  };
  const Tree example = load_tree(std::filesystem::path(test::kSourceFolder) / "examples/house.obj");
  const double luxel_size = light("example house", example, {});
  light("with 10x the luxels", example, {"--luxel-size", std::to_string(luxel_size / std::sqrt(10))});
  for (const test::CorpusModel& model : std::span(test::kCorpus).first(4))
    light(std::string(model.name), build_tree(mesh_of(model)), {});
}

}  // namespace partita::bench
