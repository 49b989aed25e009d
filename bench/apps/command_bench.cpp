// Every command as a whole process, as a user waits for it.
#include <fmt/format.h>

#include <sstream>

#include "support/processes.h"
#include "support/sizes.h"

namespace partita::bench {
namespace {

/// Later ones use what earlier ones wrote.
constexpr auto kCommandLines = std::to_array<const char*>({
    "build knot.obj -o knot.pbsp",
    "build knot.obj --tree solid-leaf -o solid.pbsp",
    "build knot.obj --query-index -o out.pbsp",
    "build cave.obj --tree solid-leaf --query-index -o out.pbsp",
    "build level.obj --tree solid-leaf --query-index -o level.pbsp",
    "build ring.walls -o out.pbsp",
    "info knot.pbsp",
    "check knot.pbsp",
    "order knot.pbsp --eye 5,6,7 -o out.obj",
    "query knot.pbsp",
    "render knot.pbsp -o out.png",
    "render knot.obj -o out.svg",
    "render knot.obj --hidden-line -o out.pdf",
    "csg difference knot.obj moved.obj -o out.stl",
    "csg union knot.obj --section z=0.1 -o out.svg",
    "vis knot.pbsp",
    "vis solid.pbsp",
    "vis level.pbsp",
    "light knot.pbsp",
    "compile knot.obj -o out.glb",
    "compile level.obj -o out.glb",
    "dungeon --size TILES -o out.map",
    "qbsp level.map",
    "vis level.bsp",
    "light level.bsp",
    "compile level.map -o out.bsp",
    "compile level.map -o out.glb",
    "check level.bsp",
    "render level.bsp -o out.png",
    "nodes level.wad -o out.wad",
    "check level.wad",
    "render level.wad -o out.png",
});

}  // namespace

void bench_commands() {
  const auto start_of = [](const Command& command) {
    return brief(best_milliseconds([&] { test::run_program(command); }));
  };
  Table("Start-up", {"an empty program, ms", "partita --version, ms"})
      .row({start_of({"true"}), start_of({test::kProgram, "--version"})});

  const ThreeSizes sizes("Commands, whole process, one thread");
  for (const std::string line : kCommandLines) {
    sizes.row(line, [&](std::size_t size) {
      Command command = {test::kProgram};
      std::istringstream words(line + " --threads 1");
      for (std::string word; words >> word;) {
        if (word == "TILES") word = ThreeSizes::kTiles[size];
        const bool is_path = word.find('.') != std::string::npos && word.find('=') == std::string::npos;
        command.push_back(is_path ? (sizes.folder(size) / word).string() : word);
      }
      if (const test::Outcome outcome = test::run_program(command); outcome.status != 0)
        throw std::runtime_error(line + ": " + outcome.err);
    });
  }
}

}  // namespace partita::bench
