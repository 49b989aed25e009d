// Usage: partita_fuzz_seeds FOLDER
#include <string>

#include "seed_trees.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the message is shown.
  if (argc != 2) return 2;
  int number = 0;
  for (const partita::Tree& tree : partita::fuzz::seed_trees())
    partita::write_tree(std::filesystem::path(argv[1]) / ("seed" + std::to_string(++number) + ".pbsp"), tree);
}
