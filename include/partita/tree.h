// A built tree.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "partita/mesh.h"
#include "partita/runtime/locate.h"
#include "partita/runtime/tree_view.h"
#include "partita/runtime/walk.h"
#include "partita/walls.h"

namespace partita {

/// A `TreeView` that keeps its arrays alive. It never changes, so copies share them.
class Tree : public TreeView {
 public:
  /// The tree of no faces: one leaf.
  Tree() = default;
  Tree(const TreeView& view, std::shared_ptr<const void> storage) : TreeView(view), storage_(std::move(storage)) {}

 private:
  std::shared_ptr<const void> storage_;
};

/// The indices of the fragments that `walk` visits, in its order.
[[nodiscard]] std::vector<std::uint32_t> drawing_order(const TreeView& tree, const View& view);

/// One face for each of `fragments`, in that order, in the input's coordinates and with its materials and attributes.
[[nodiscard]] Mesh fragments_as_mesh(const TreeView& tree, std::span<const std::uint32_t> fragments);

/// The same for a 2D tree. Each piece has its wall's name.
[[nodiscard]] std::vector<Wall> fragments_as_walls(const TreeView& tree, std::span<const std::uint32_t> fragments);

}  // namespace partita
