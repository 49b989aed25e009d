// Cells of random planes, some of them solid, against lines that are traced through those planes.
#include "vis/visibility.h"

#include <gmock/gmock.h>

#include <numbers>
#include <numeric>
#include <random>
#include <set>

#include "base/parallel.h"
#include "support/files.h"
#include "support/shapes.h"
#include "support/simd_targets.h"
#include "vis/clusters.h"
#include "vis/onward_sight.h"
#include "vis/tree_portals.h"

namespace partita::test {
namespace {

constexpr std::array<VisMode, 3> kLoosestFirst = {VisMode::kFast, VisMode::kDefault, VisMode::kTight};

/// Each plane goes through a random point, and divides the leaf that the point is in.
class Shards {
 public:
  explicit Shards(unsigned seed, int planes = 200)
      : is_flat_(seed % 2 == 0), scale_(seed % 3 == 0 ? 1e-3 : 4096), random_(seed) {
    for (int i = 0; i < planes; ++i) divide_at(point());
    for (std::size_t leaf = 0; leaf <= nodes_.size(); ++leaf)
      cells_.push_back(random_() % 100 < 35 ? kNone : cell_count_++);
    graph = portals_of_tree(nodes_, cells_, {Vec3{-1, -1, -1} * scale_, Vec3{1, 1, 1} * scale_}, is_flat_ ? 2 : 3);
  }

  /// The cells on a random line from a random point, as far as the first solid one.
  std::vector<std::uint32_t> cells_on_a_line() {
    std::vector<std::uint32_t> cells;
    trace(0, point(), point(), cells);
    return cells;
  }

  PortalGraph graph;

 private:
  Vec3 point() {
    const Vec3 at = random_point(random_, scale_);
    return {at.x, at.y, is_flat_ ? 0 : at.z};
  }

  void divide_at(Vec3 at) {
    Slot* slot = nullptr;
    Vec3 normal = normalized(point());
    nodes_.reserve(nodes_.size() + 1);
    for (Slot node = 0; !nodes_.empty() && !is_leaf(node); node = *slot) {
      SplitNode& above = nodes_[static_cast<std::size_t>(node)];
      slot = above.plane.distance(at) > 0 ? &above.front : &above.back;
    }
    // Levels have many planes along the axes, and some that nearly repeat another.
    if (random_() % 2 == 0) normal = std::array<Vec3, 2>{{{1, 0, 0}, {0, 1, 0}}}[random_() % 2];
    Plane plane = Plane::through(at, normal);
    if (!nodes_.empty() && random_() % 16 == 0)
      plane = {nodes_.back().plane.normal,
               nodes_.back().plane.offset + std::ldexp(scale_, -16 - static_cast<int>(random_() % 8))};
    const Slot kept = slot == nullptr ? slot_of_leaf(0) : std::exchange(*slot, static_cast<Slot>(nodes_.size()));
    nodes_.push_back({plane, kept, slot_of_leaf(static_cast<std::uint32_t>(nodes_.size()) + 1)});
  }

  bool trace(Slot slot, Vec3 from, Vec3 to, std::vector<std::uint32_t>& cells) const {  // NOLINT(misc-no-recursion)
    if (is_leaf(slot)) {
      if (cells_[leaf_of(slot)] == kNone) return false;
      if (length(to - from) > 1e-3 * scale_) cells.push_back(cells_[leaf_of(slot)]);
      return true;
    }
    const SplitNode& node = nodes_[static_cast<std::size_t>(slot)];
    const double start = node.plane.distance(from);
    const double end = node.plane.distance(to);
    const Slot near = start > 0 ? node.front : node.back;
    if ((start > 0) == (end > 0)) return trace(near, from, to, cells);
    const Vec3 middle = from + (to - from) * (start / (start - end));
    return trace(near, from, middle, cells) && trace(start > 0 ? node.back : node.front, middle, to, cells);
  }

  bool is_flat_;
  double scale_;
  std::mt19937 random_;
  std::vector<SplitNode> nodes_;
  std::vector<std::uint32_t> cells_;
  std::uint32_t cell_count_ = 0;
};

std::vector<bool> all_pairs(const PortalGraph& graph, const VisOptions& options, const Context& context = {}) {
  const Visibility visibility = with_threads(context, [&] { return compute_visibility(graph, options, context); });
  std::vector<bool> pairs;
  for (std::uint32_t a = 0; a < graph.cell_count; ++a) {
    for (std::uint32_t b = 0; b < graph.cell_count; ++b) pairs.push_back(visibility.sees(a, b));
  }
  return pairs;
}

class RandomCells : public testing::TestWithParam<unsigned> {};

TEST_P(RandomCells, NoModeHidesALineAndEachIsTighterThanTheLast) {
  // Sets of over 512 cells have several blocks.
  Shards shards(GetParam(), GetParam() == 2 ? 2000 : 200);
  const std::size_t count = shards.graph.cell_count;
  std::vector<bool> on_a_line(count * count);
  for (int line = 0; line < 20000; ++line) {
    const std::vector<std::uint32_t> cells = shards.cells_on_a_line();
    for (const std::uint32_t a : cells) {
      for (const std::uint32_t b : cells) on_a_line[a * count + b] = true;
    }
  }
  const auto pairs_only_in = [](const std::vector<bool>& a, const std::vector<bool>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus(), std::greater());
  };
  for (const std::uint32_t max_cells : {0U, 40U}) {
    std::vector<bool> looser(count * count, true);
    for (const VisMode mode : kLoosestFirst) {
      const std::vector<bool> pairs = all_pairs(shards.graph, {mode, max_cells});
      EXPECT_EQ(pairs_only_in(on_a_line, pairs), 0);
      EXPECT_EQ(pairs_only_in(pairs, looser), 0);
      if (max_cells == 0 && mode != VisMode::kTight) {
        EXPECT_GT(pairs_only_in(looser, pairs), 0);
      }
      looser = pairs;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomCells, testing::Range(0U, kIsOptimised ? 12U : 4U));

using ListedSets = std::vector<std::set<std::uint32_t>>;

ListedSets listed(const PassageSets& bounds) {
  ListedSets lists;
  for (const CellSet& set : bounds.sets) {
    std::vector<std::uint64_t> all(bounds.layout.total_words());
    set.add_to(all, bounds.layout);
    lists.emplace_back();
    for_each_bit(all, [&](std::uint32_t cell) { lists.back().insert(cell); });
  }
  return lists;
}

TEST(Visibility, APassageKeepsJustWhatTheExitsBeyondItSee) {
  const Shards shards(2, kIsOptimised ? 1200 : 200);
  const std::uint32_t count = shards.graph.cell_count;
  const FrameGraph graph(shards.graph, Clusters::one_for_each(count).of_cell, count);
  const Context context;
  Progress progress(context, "");
  PassageSets bounds = first_bound(graph, progress);
  const ListedSets before = listed(bounds);

  ListedSets expected = before;
  for (std::size_t dropped = 1; std::exchange(dropped, 0) > 0;) {
    for (Passage passage = graph.passage_count(); passage-- > 0;) {
      dropped += std::erase_if(expected[passage], [&](std::uint32_t cell) {
        const auto leads_there = [&](FrameGraph::Exit exit) {
          return exit.passage != (passage ^ 1) && expected[exit.passage].contains(cell) &&
                 expected[exit.passage ^ 1].contains(graph.out_of(passage));
        };
        return cell != graph.into(passage) && std::ranges::none_of(graph.exits(graph.into(passage)), leads_there);
      });
    }
  }
  keep_onward_sight(graph, bounds, progress);
  EXPECT_TRUE(listed(bounds) == expected);
  EXPECT_FALSE(expected == before);
}

TEST(Visibility, IsTheSameOnAnyThreadsAndInstructionSet) {
  const Shards shards(1, kIsOptimised ? 200 : 80);
  for (const VisOptions& options :
       {VisOptions{VisMode::kFast}, VisOptions{}, VisOptions{VisMode::kTight}, VisOptions{.max_cells = 50}}) {
    const std::vector<bool> expected = all_pairs(shards.graph, options, {.threads = 1});
    for_each_simd_target(
        [&](const char* target) { EXPECT_TRUE(all_pairs(shards.graph, options) == expected) << target; });
  }
}

TEST(Visibility, MergesDownToTheNumberAskedForOrToWhatIsJoined) {
  PortalGraph row{.cell_count = 11, .portals = {}, .corners = {}};
  for (std::uint32_t cell = 0; cell < 9; ++cell) {
    row.portals.push_back({cell, cell + 1, 2 * cell, 2});
    row.corners.insert(row.corners.end(), {{1.0 * cell, 1, 0}, {1.0 * cell, 0, 0}});
  }
  EXPECT_EQ(compute_visibility(row, {.max_cells = 4}, {}).cluster_count, 4);
  const Visibility merged = compute_visibility(row, {.max_cells = 1}, {});
  EXPECT_EQ(merged.cluster_count, 2);
  EXPECT_TRUE(merged.sees(0, 9));
  EXPECT_FALSE(merged.sees(0, 10));
}

TEST(Visibility, FollowsAZigzagOfMoreCellsThanNarrowBlocksHold) {
  // Openings are at the bottom twice, then at the top twice. A line passes two of them, and no three.
  PortalGraph zigzag{.cell_count = 33000, .portals = {}, .corners = {}};
  for (std::uint32_t cell = 0; cell + 1 < zigzag.cell_count; ++cell) {
    const double low = cell / 2 % 2 == 0 ? 0 : 9;
    zigzag.portals.push_back({cell, cell + 1, 2 * cell, 2});
    zigzag.corners.insert(zigzag.corners.end(), {{1.0 * cell, low + 1, 0}, {1.0 * cell, low, 0}});
  }
  const Visibility visibility = compute_visibility(zigzag, {}, {});
  for (std::uint32_t cell = 0; cell + 3 < zigzag.cell_count; ++cell) {
    ASSERT_TRUE(visibility.sees(cell, cell + 2)) << cell;
    ASSERT_FALSE(visibility.sees(cell, cell + 3)) << cell;
  }
}

TEST(Visibility, FollowsALongCorridorWhoseTurnsEndEachFlood) {
  // It winds to and fro in runs of four cells, with one cell between each run and the next.
  PortalGraph snake{.cell_count = 6000, .portals = {}, .corners = {}};
  const auto middle_of = [](std::uint32_t cell) {
    const std::uint32_t run = cell / 5;
    const std::uint32_t step = std::min(cell % 5, 3U);
    return Vec3{run % 2 == 0 ? step : 3.0 - step, 2.0 * run + (cell % 5 == 4 ? 1 : 0), 0};
  };
  for (std::uint32_t cell = 0; cell + 1 < snake.cell_count; ++cell) {
    const Vec3 half = (middle_of(cell + 1) - middle_of(cell)) * 0.5;
    const Vec3 left{-half.y, half.x, 0};
    snake.portals.push_back({cell, cell + 1, 2 * cell, 2});
    snake.corners.insert(snake.corners.end(), {middle_of(cell) + half + left, middle_of(cell) + half - left});
  }
  const Visibility visibility = compute_visibility(snake, {}, {});
  for (std::uint32_t first = 5; first + 10 < snake.cell_count; first += 5) {
    ASSERT_TRUE(visibility.sees(first, first + 4)) << first;
    ASSERT_TRUE(visibility.sees(first - 1, first + 3)) << first;
    ASSERT_FALSE(visibility.sees(first, first + 8)) << first;
  }
}

/// Four cells in a row, joined by round holes of radius 1. The middle hole is moved aside.
PortalGraph portholes(double aside) {
  constexpr std::uint32_t kCorners = 200;
  PortalGraph graph{.cell_count = 4, .portals = {}, .corners = {}};
  for (std::uint32_t hole = 0; hole < 3; ++hole) {
    graph.portals.push_back({hole, hole + 1, hole * kCorners, kCorners});
    for (std::uint32_t i = 0; i < kCorners; ++i) {
      const double angle = 2 * std::numbers::pi * i / kCorners;
      graph.corners.push_back({std::cos(angle) + (hole == 1 ? aside : 0), std::sin(angle), 10.0 * hole});
    }
  }
  return graph;
}

TEST(Visibility, PassesPortalsOfManyCornersJustWhereTheyLineUp) {
  for (const VisMode mode : {VisMode::kDefault, VisMode::kTight}) {
    EXPECT_TRUE(compute_visibility(portholes(1.99), {mode}, {}).sees(0, 3));
    EXPECT_FALSE(compute_visibility(portholes(2.7), {mode}, {}).sees(0, 3));
  }
}

}  // namespace
}  // namespace partita::test
