#include <partita/runtime/locate.h>
#include <partita/runtime/pbsp.h>

int main() {
  partita::TreeView tree;
  const bool refuses_an_empty_file = static_cast<bool>(partita::open_pbsp({}, tree));
  return refuses_an_empty_file && partita::locate_leaf(tree, {1, 2, 3}) == 0 ? 0 : 1;
}
