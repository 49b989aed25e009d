// Whole processes, as a user waits for them.
#include "support/bench.h"
#include "support/process.h"

namespace partita::bench {

void bench_commands() {
  const test::ScratchFolder folder;
  const std::string tree = folder / "tree.pbsp";
  const std::array<std::string, 2> sources = {std::string(test::kSourceFolder) + "/examples/house.obj",
                                              test::kCorpus[0].path()};
  const Table table("Commands, whole process, all threads", {"command", "example house, ms", "sponza, ms"});
  const auto measure = [&](const std::string& name, std::vector<std::string> words) {
    words.insert(words.begin(), PARTITA_PROGRAM);
    std::vector<std::string> cells = {name};
    for (const std::string& source : sources) {
      test::run_program({PARTITA_PROGRAM, "build", source, "-o", tree});
      std::vector<std::string> line = words;
      std::ranges::replace(line, std::string("SOURCE"), source);
      cells.push_back(brief(milliseconds_for([&] {
        if (test::run_program(line).status != 0) throw std::runtime_error(name + " failed");
      })));
    }
    table.row(cells);
  };
  measure("--version", {"--version"});
  measure("build .obj", {"build", "SOURCE", "-o", folder / "out.pbsp"});
  measure("render .obj", {"render", "SOURCE", "-o", folder / "out.png"});
  measure("info .pbsp", {"info", tree});
  measure("check .pbsp", {"check", tree});
  measure("order .pbsp", {"order", tree, "--eye", "1,2,3", "-o", folder / "out.obj"});
  measure("render .pbsp", {"render", tree, "-o", folder / "out.png"});
}

}  // namespace partita::bench
