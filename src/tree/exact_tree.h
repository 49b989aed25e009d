// What the builder makes: a tree whose planes and shapes are still exact.
#pragma once

#include <cstdint>
#include <vector>

#include "base/arena.h"
#include "base/buffer.h"
#include "geom/part.h"
#include "geom/plane.h"
#include "partita/runtime/records.h"

namespace partita {

template <class Shape>
struct NodePlane {
  const GridPlane* plane;
  /// The first shape that lay on the plane at this node; null for a separator.
  const Shape* witness;
};

/// Numbered as a flat tree is. It points to the input's shapes and planes, which must outlive it.
template <class Shape>
struct ExactTree {
  Buffer<Node> nodes;  ///< All but `plane`, `subtree_count` and `id` are set.
  Buffer<NodePlane<Shape>> planes;
  Buffer<Leaf> leaves;  ///< Empty unless the builder was asked for them.
  Buffer<const Shape*> parts;
  std::uint32_t cuts = 0;
  std::uint32_t depth = 0;
  std::vector<Arena> pieces;      ///< What cuts made.
  std::vector<Arena> separators;  ///< The planes that strategies made.

  [[nodiscard]] Slot root() const { return nodes.empty() ? slot_of_leaf(0) : 0; }
};

}  // namespace partita
