// The builder itself: with a shape that is no polygon, and inside other people's tasks.
#include "tree/builder.h"

#include <gtest/gtest.h>
#include <oneapi/tbb/task_group.h>

#include "partita/tree_files.h"
#include "support/shapes.h"
#include "support/trees.h"

namespace partita::test {
namespace {

using Block = BasicBox<std::int32_t>;

/// Solid blocks, built as brushes are: a cell is a leaf once it is empty or some block fills it.
class BlockRules {
 public:
  using Shape = Block;
  using Cell = Block;

  static Splitter decide(std::span<const Part<Block>> parts, const Cell& cell, std::uint32_t depth, Arena& arena,
                         std::span<Side> sides) {
    if (parts.empty()) return {};
    if (std::ranges::any_of(parts, [&](Part<Block> part) { return *part.shape() == cell; }))
      return {.contents = kSolidContents};
    const Block& chosen = *parts[parts.size() / 2].shape();
    int axis = static_cast<int>(depth % 3);
    while (chosen.size()[axis] == cell.size()[axis]) axis = (axis + 1) % 3;
    const std::int32_t position = chosen.min[axis] > cell.min[axis] ? chosen.min[axis] : chosen.max[axis];
    // A loop of the rules' own must not disturb the builder.
    parallel_each(parts.size(), 1024, [&](std::size_t i) {
      sides[i] = (parts[i]->max[axis] > position ? Side::kFront : Side::kOn) |
                 (parts[i]->min[axis] < position ? Side::kBack : Side::kOn);
    });
    return {.plane = arena.keep(GridPlane::across_axis(axis, position))};
  }

  static BothSides<Block> divide(const Block& block, const Splitter& splitter, Arena& /*arena*/) {
    const int axis = dominant_axis(splitter.plane->exact.normal);
    BothSides<Block> halves{block, block};
    halves.front.min[axis] = halves.back.max[axis] = static_cast<std::int32_t>(-splitter.plane->exact.offset);
    return halves;
  }

  static BothSides<const Block*> cut(const Block& block, const Splitter& splitter, Arena& arena) {
    const BothSides<Block> halves = divide(block, splitter, arena);
    return {arena.keep(halves.front), arena.keep(halves.back)};
  }

  static Placement place(Part<Block> /*part*/, const Splitter& /*splitter*/, bool /*is_splitter*/) {
    return {Placement::Route::kFront};
  }
};

TEST(TreeBuilder, BuildsFromSolidsAndHandsCellsDown) {
  std::mt19937 random(1);
  const auto random_place = [&] { return (random_point(random, 50) + Vec3{50, 50, 50}).as<std::int32_t>(); };
  std::vector<Block> blocks(9000);
  std::vector<Part<Block>> parts;
  for (Block& block : blocks) {
    block.min = random_place();
    block.max = block.min + GridPoint{3, 4, 5};
    parts.emplace_back(&block);
  }
  const Context context;
  Progress progress(context, "building");
  const ExactTree<Block> tree = TreeBuilder<BlockRules>([] { return BlockRules(); }, {.max_cuts = 1000000}, progress)
                                    .build(parts, {{0, 0, 0}, {128, 128, 128}});

  for (int trial = 0; trial < 300; ++trial) {
    const GridPoint point = random_place();
    Slot slot = tree.root();
    while (!is_leaf(slot)) {
      const auto node = static_cast<std::size_t>(slot);
      slot =
          tree.planes[node].plane->exact.side_of(point) == Side::kBack ? tree.nodes[node].back : tree.nodes[node].front;
    }
    const auto holds_point = [&](const Block& block) {
      Block with_point = block;
      with_point.add(Block{point, point + GridPoint{1, 1, 1}});
      return with_point == block;
    };
    ASSERT_EQ(tree.leaves[leaf_of(slot)].solid(), std::ranges::any_of(blocks, holds_point));
  }
}

TEST(TreeBuilder, FinishesInsideATaskGroupThatWasCancelled) {
  const Mesh mesh = rippled_ring(70);
  Tree tree;
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    tree = build_tree(mesh);
  });
  EXPECT_TRUE(pbsp_bytes(tree) == pbsp_bytes(build_tree(mesh)));
}

TEST(TreeBuilder, LetsAProgressCallbackRunLoopsOfItsOwn) {
  std::atomic<int> turns = 0;
  const auto busy = [&](std::string_view /*stage*/, double /*done*/) {
    parallel_each(64, 1, [&](std::size_t /*i*/) { ++turns; });
    return true;
  };
  EXPECT_FALSE(build_tree(rippled_ring(100), {}, {.on_progress = busy}).nodes.empty());
  EXPECT_GT(turns, 64);
}

}  // namespace
}  // namespace partita::test
