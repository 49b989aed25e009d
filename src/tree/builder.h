// A whole tree on many threads. A long list is split once and its sides become tasks; a short one is built to the end.
// The runs of nodes that result are numbered afterwards, so the tree does not depend on which thread made what.
#pragma once

#include <oneapi/tbb/parallel_for_each.h>

#include <array>
#include <atomic>
#include <deque>
#include <functional>
#include <string>

#include "base/parallel.h"
#include "base/per_thread.h"
#include "base/progress.h"
#include "tree/subtree.h"

namespace partita {

struct BuildLimits {
  bool record_leaves = true;  ///< Without records, leaves must hold no parts.
  std::uint64_t max_cuts = 0;
};

template <BuildRules Rules>
class TreeBuilder {
 public:
  using Shape = typename Rules::Shape;
  using Cell = typename Rules::Cell;
  using List = std::span<const Part<Shape>>;

  /// `make_rules` is called once for each thread that takes part.
  TreeBuilder(std::function<Rules()> make_rules, BuildLimits limits, Progress& progress)
      : make_rules_(std::move(make_rules)), limits_(limits), progress_(progress) {}

  /// An observer sees the steps in tree order, so it keeps the build on one thread.
  template <class Observer = NoObserver>
  ExactTree<Shape> build(List parts, const Cell& space, Observer observer = {}) && {
    Run root;
    std::array<Task, 1> first = {Task{&root, {parts.begin(), parts.end()}, space, 0, 1}};
    const auto make_worker = [this] { return Worker{{make_rules_(), limits_.record_leaves}}; };
    if (Observer::kWatching || parts.size() < kLongList) {
      std::array<Worker, 1> workers = {make_worker()};
      build_to_the_end(first[0], workers[0], observer);
      return assemble(root, workers);
    }
    tbb::enumerable_thread_specific<Worker> workers(make_worker);
    with_tasks([&] {
      OwnTaskGroup group;
      tbb::parallel_for_each(
          first, [&](Task& task, tbb::feeder<Task>& feeder) { run_task(task, workers.local(), feeder); },
          group.context);
    });
    return assemble(root, workers);
  }

 private:
  static constexpr std::size_t kLongList = 4096;
  static constexpr int kStepsAtOnce = 2048;

  /// A whole subtree, or one node whose children are runs of their own.
  struct Run {
    std::span<const Node> nodes;
    std::span<const NodePlane<Shape>> planes;
    std::span<const Leaf> leaves;
    std::span<const Shape* const> parts;
    std::uint32_t leaf_count = 0;
    std::uint32_t depth = 0;
    Run* front = nullptr;
    Run* back = nullptr;

    Slot parent = kNoParent;
    Slot first_node = 0;
    std::uint32_t first_leaf = 0;
    std::uint32_t first_part = 0;

    [[nodiscard]] Slot renumbered(Slot slot) const {
      return is_leaf(slot) ? slot - static_cast<Slot>(first_leaf) : slot + first_node;
    }
    [[nodiscard]] Slot root() const { return renumbered(nodes.empty() ? slot_of_leaf(0) : 0); }
  };

  struct Task {
    Run* run;
    std::vector<Part<Shape>> parts;
    Cell cell;
    std::uint32_t depth;
    double share;  ///< Of the whole build, for progress.
  };

  struct Worker {
    SubtreeBuilder<Rules> builder;
    Arena records{};
    std::deque<Run> runs{};
  };

  void run_task(Task& task, Worker& worker, tbb::feeder<Task>& feeder) {
    NoObserver unobserved;
    if (task.parts.size() < kLongList) return build_to_the_end(task, worker, unobserved);

    worker.builder.start(task.parts, task.cell, task.depth);
    take_steps(worker, 1, unobserved);
    keep(*task.run, worker);
    if (worker.builder.done()) return progress_.advance(task.share);

    const auto front = worker.builder.waiting_child(Side::kFront);
    const auto back = worker.builder.waiting_child(Side::kBack);
    const std::size_t parts_left = front.first.size() + back.first.size();
    const double part_share = task.share / static_cast<double>(std::max(task.parts.size(), parts_left));
    progress_.advance(task.share - part_share * static_cast<double>(parts_left));
    task.parts = std::vector<Part<Shape>>();
    const auto hand_on = [&](List list, const Cell& cell) {
      Run* run = &worker.runs.emplace_back();
      feeder.add(
          Task{run, {list.begin(), list.end()}, cell, task.depth + 1, part_share * static_cast<double>(list.size())});
      return run;
    };
    task.run->back = hand_on(back.first, back.second);
    task.run->front = hand_on(front.first, front.second);
  }

  template <class Observer>
  void build_to_the_end(const Task& task, Worker& worker, Observer& observer) {
    worker.builder.start(task.parts, task.cell, task.depth);
    // There are some four steps for each part, but how many is only known at the end.
    const double share_of_rest = std::min(0.5, kStepsAtOnce / (4.0 * static_cast<double>(task.parts.size() + 1)));
    double rest = task.share;
    while (take_steps(worker, kStepsAtOnce, observer)) {
      progress_.advance(rest * share_of_rest);
      rest -= rest * share_of_rest;
    }
    keep(*task.run, worker);
    progress_.advance(rest);
  }

  /// Returns whether there are more to take.
  template <class Observer>
  bool take_steps(Worker& worker, int steps, Observer& observer) {
    const std::uint32_t cuts_before = worker.builder.tree().cuts;
    // If the rules wait for a parallel loop, this thread must not start another task on the same worker meanwhile.
    isolated([&] {
      for (; steps > 0 && !worker.builder.done(); --steps) worker.builder.step(observer);
    });
    count_cuts(worker.builder.tree().cuts - cuts_before);
    return !worker.builder.done();
  }

  void count_cuts(std::uint32_t cuts) {
    if ((cuts_ += cuts) <= limits_.max_cuts) return;
    throw Error("the tree needs over " + std::to_string(limits_.max_cuts) +
                " cuts: too many faces cross each other, or the strategy does not suit the model");
  }

  static void keep(Run& run, Worker& worker) {
    const Subtree<Shape>& tree = worker.builder.tree();
    run.nodes = worker.records.keep_all(std::span(tree.nodes));
    run.planes = worker.records.keep_all(std::span(tree.planes));
    run.leaves = worker.records.keep_all(std::span(tree.leaves));
    run.parts = worker.records.keep_all(std::span(tree.parts));
    run.leaf_count = tree.leaf_count;
    run.depth = tree.depth;
  }

  ExactTree<Shape> assemble(Run& root, auto& workers) {
    ExactTree<Shape> tree;
    std::vector<const Run*> runs;
    std::size_t nodes = 0;
    std::uint32_t leaves = 0;
    std::uint32_t parts = 0;
    for (std::vector<Run*> waiting = {&root}; !waiting.empty();) {
      Run& run = *waiting.back();
      waiting.pop_back();
      runs.push_back(&run);
      run.first_node = static_cast<Slot>(std::exchange(nodes, nodes + run.nodes.size()));
      run.first_leaf = std::exchange(leaves, leaves + run.leaf_count);
      run.first_part = std::exchange(parts, parts + static_cast<std::uint32_t>(run.parts.size()));
      tree.depth = std::max(tree.depth, run.depth);
      if (run.front == nullptr) continue;
      run.front->parent = run.back->parent = run.first_node;
      waiting.insert(waiting.end(), {run.back, run.front});
    }

    tree.nodes = Buffer<Node>(nodes);
    tree.planes = Buffer<NodePlane<Shape>>(nodes);
    tree.leaves = Buffer<Leaf>(limits_.record_leaves ? leaves : 0);
    tree.parts = Buffer<const Shape*>(parts);
    parallel_each(runs.size(), 8, [&](std::size_t i) { copy_into(tree, *runs[i]); });
    tree.cuts = static_cast<std::uint32_t>(cuts_);
    for (Worker& worker : workers) worker.builder.give_storage_to(tree);
    return tree;
  }

  static void copy_into(ExactTree<Shape>& tree, const Run& run) {
    std::ranges::transform(run.nodes, tree.nodes.begin() + run.first_node, [&](Node node) {
      node.front = run.front != nullptr ? run.front->root() : run.renumbered(node.front);
      node.back = run.back != nullptr ? run.back->root() : run.renumbered(node.back);
      node.parent = node.parent == kNoParent ? run.parent : run.renumbered(node.parent);
      node.first_fragment += run.first_part;
      return node;
    });
    for (std::size_t i = 0; i < run.leaves.size(); ++i) {
      tree.leaves[run.first_leaf + i] = run.leaves[i];
      tree.leaves[run.first_leaf + i].first_fragment += run.first_part;
    }
    std::ranges::copy(run.planes, tree.planes.begin() + run.first_node);
    std::ranges::copy(run.parts, tree.parts.begin() + run.first_part);
  }

  std::function<Rules()> make_rules_;
  BuildLimits limits_;
  Progress& progress_;
  std::atomic<std::uint64_t> cuts_ = 0;
};

}  // namespace partita
