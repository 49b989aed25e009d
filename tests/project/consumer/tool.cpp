// Usage: tool MESH TREE. Succeeds if building MESH gives TREE.
#include <partita/source.h>
#include <partita/tree_files.h>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const partita::Tree tree = partita::load_tree(argv[1]);
  return !tree.fragments.empty() && partita::pbsp_bytes(tree) == partita::pbsp_bytes(partita::read_tree(argv[2])) ? 0
                                                                                                                  : 1;
}
