// The one recursion behind every tree (Fuchs, Kedem and Naylor 1980), on one thread and with a stack of its own:
// choose a plane, sort the parts by it, cut those that span it, and go on with the front list and then the back list.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "tree/exact_tree.h"
#include "tree/split.h"

namespace partita {

/// Where a list hangs in its subtree.
struct ListPlace {
  std::uint32_t depth = 0;
  std::int32_t parent = kNoParent;
  Side side = Side::kOn;
};

/// An observer is any type with these members. This one compiles to nothing.
struct NoObserver {
  static constexpr bool kWatching = false;
  template <class List>
  void on_node(std::uint32_t /*node*/, const ListPlace& /*place*/, const Splitter& /*splitter*/, List /*parts*/,
               const Side* /*sides*/) {}
  void on_leaf(std::uint32_t /*leaf*/, const ListPlace& /*place*/) {}
};

/// Nodes, leaves and parts in tree order, numbered from 0.
template <class Shape>
struct Subtree {
  std::vector<Node> nodes;
  std::vector<NodePlane<Shape>> planes;
  std::vector<Leaf> leaves;
  std::vector<const Shape*> parts;
  std::uint32_t leaf_count = 0;
  std::uint32_t cuts = 0;
  std::uint32_t depth = 0;
};

/// Keeps its scratch memory between subtrees.
template <BuildRules Rules>
class SubtreeBuilder {
 public:
  using Shape = typename Rules::Shape;
  using Cell = typename Rules::Cell;
  using List = std::span<const Part<Shape>>;

  SubtreeBuilder(Rules rules, bool record_leaves) : rules_(std::move(rules)), record_leaves_(record_leaves) {}

  /// Forgets the last subtree, but not its pieces, and makes `parts` the only waiting list.
  void start(List parts, const Cell& cell, std::uint32_t depth) {
    tree_.nodes.clear();
    tree_.planes.clear();
    tree_.leaves.clear();
    tree_.parts.clear();
    tree_.leaf_count = tree_.cuts = tree_.depth = 0;
    reserve(stack_, parts.size());
    std::ranges::copy(parts, stack_.begin());
    waiting_.assign(1, {0, parts.size(), {.depth = depth}, cell});
  }

  [[nodiscard]] bool done() const { return waiting_.empty(); }

  /// Turns the next waiting list into a node or a leaf.
  template <class Observer>
  void step(Observer& observer) {
    const Waiting list = waiting_.back();
    waiting_.pop_back();
    // The two new lists take this one's place on the stack, and the front one is put together above them.
    reserve(stack_, list.first + 3 * list.size);
    reserve(sides_, list.size);
    const List parts(stack_.data() + list.first, list.size);

    const Splitter splitter =
        rules_.decide(parts, list.cell, list.place.depth, separators_, std::span(sides_.data(), list.size));
    if (splitter.plane == nullptr) return add_leaf(parts, splitter, list.place, observer);

    const auto index = static_cast<Slot>(tree_.nodes.size());
    observer.on_node(static_cast<std::uint32_t>(index), list.place, splitter, parts, sides_.data());
    const auto first_part = static_cast<std::uint32_t>(tree_.parts.size());
    Part<Shape>* const back = stack_.data() + list.first;
    Part<Shape>* const front = back + 2 * list.size;
    const SplitResult<Shape> split =
        split_list(rules_, parts, sides_.data(), splitter, pieces_, front, back, tree_.parts);
    std::copy_n(front, split.front_size, back + split.back_size);

    link(list.place, index);
    tree_.nodes.push_back({.first_fragment = first_part,
                           .same_count = split.same_count,
                           .opposite_count = split.opposite_count,
                           .parent = list.place.parent,
                           .depth = list.place.depth});
    tree_.planes.push_back({splitter.plane, split.witness});
    tree_.cuts += split.cuts;
    const BothSides<Cell> cells = rules_.divide(list.cell, splitter, pieces_);
    waiting_.push_back({list.first, split.back_size, {list.place.depth + 1, index, Side::kBack}, cells.back});
    waiting_.push_back(
        {list.first + split.back_size, split.front_size, {list.place.depth + 1, index, Side::kFront}, cells.front});
  }

  /// After one `step` that made a node: a child's list and cell, for a caller that will build it elsewhere.
  [[nodiscard]] std::pair<List, Cell> waiting_child(Side side) const {
    const Waiting& list = waiting_[side == Side::kBack ? 0 : 1];
    return {{stack_.data() + list.first, list.size}, list.cell};
  }

  [[nodiscard]] const Subtree<Shape>& tree() const { return tree_; }

  void give_storage_to(ExactTree<Shape>& tree) {
    tree.pieces.push_back(std::move(pieces_));
    tree.separators.push_back(std::move(separators_));
  }

 private:
  struct Waiting {
    std::size_t first;
    std::size_t size;
    ListPlace place;
    [[no_unique_address]] Cell cell;
  };

  template <class T>
  static void reserve(Buffer<T>& buffer, std::size_t size) {
    if (buffer.size() >= size) [[likely]] {
      return;
    }
    Buffer<T> larger(size + size / 2);
    std::ranges::copy(buffer, larger.begin());
    buffer = std::move(larger);
  }

  void link(const ListPlace& place, Slot child) {
    if (place.parent == kNoParent) return;
    Node& parent = tree_.nodes[static_cast<std::size_t>(place.parent)];
    (place.side == Side::kFront ? parent.front : parent.back) = child;
  }

  template <class Observer>
  void add_leaf(List parts, const Splitter& verdict, const ListPlace& place, Observer& observer) {
    observer.on_leaf(tree_.leaf_count, place);
    link(place, slot_of_leaf(tree_.leaf_count++));
    tree_.depth = std::max(tree_.depth, place.depth);
    if (!record_leaves_) return;

    const auto keep = [&](bool outward) {
      const std::size_t before = tree_.parts.size();
      for (const Part<Shape> part : parts) {
        const Mark mark = verdict.facing == Mark::kUnused ? part.mark() : verdict.facing;
        if ((mark == Mark::kOutward) == outward) tree_.parts.push_back(part.shape());
      }
      return static_cast<std::uint32_t>(tree_.parts.size() - before);
    };
    tree_.leaves.push_back({static_cast<std::uint32_t>(tree_.parts.size()), keep(false), keep(true), verdict.contents});
  }

  Rules rules_;
  bool record_leaves_;
  Arena pieces_;
  Arena separators_;
  Subtree<Shape> tree_;
  std::vector<Waiting> waiting_;
  Buffer<Part<Shape>> stack_;
  Buffer<Side> sides_;
};

}  // namespace partita
