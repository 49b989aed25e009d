// Random levels, through `with_visibility` and the runtime, against sight lines found with no tree.
#include <gmock/gmock.h>

#include <set>

#include "partita/draw.h"
#include "partita/inspect.h"
#include "partita/runtime/pbsp.h"
#include "partita/tree_files.h"
#include "support/warren.h"

namespace partita::test {
namespace {

WarrenPlan plan_number(unsigned number) {
  const bool flat = number % 2 == 0;
  return {.seed = number,
          .dimensions = flat ? 2U : 3U,
          .size = flat ? Warren::Cube{12, 12, 1} : Warren::Cube{6, 5, 2},
          .solid_share = flat ? 0.35 : 0.5,
          .door_share = 0.3,
          .in_the_open = number / 2 % 3 == 2,
          .turned = number / 6 % 3 == 1,
          .noise = number / 6 % 3 == 2 ? 1.5e-7 : 0};
}

/// The later levels have cells from occluders, in three kinds of tree.
constexpr unsigned kLeafLevels = 18;

Tree with_cells_number(const Warren& warren, unsigned number) {
  VisOptions options{.max_cells = number % 5 == 4 ? 20U : 0U};
  if (number < kLeafLevels) return with_visibility(warren.tree(), options, warren.unseen_doors());
  options.cells = VisCells::kOccluders;
  options.cell_budget = number % 7 < 3 ? 16 : 128;
  const std::array kinds = {TreeKind::kNode, TreeKind::kLeaf, TreeKind::kSolidLeaf};
  return with_visibility(warren.tree(kinds[number / 4 % 3]), options, warren.unseen_doors());
}

class RandomLevel : public testing::TestWithParam<unsigned> {
 protected:
  /// Closes each door with that chance.
  void shut_doors(double chance) {
    closed_.clear();
    closed_list_.clear();
    for (const std::string& name : warren_.door_names()) {
      closed_.push_back(static_cast<double>(random_() % 100) < 100 * chance);
      if (closed_.back()) closed_list_.push_back(find_door(tree_, name));
    }
  }

  WarrenPlan plan_ = plan_number(GetParam());
  Warren warren_{plan_};
  Tree tree_ = with_cells_number(warren_, GetParam());
  std::vector<std::uint64_t> scratch_ = std::vector<std::uint64_t>(Sight::scratch_size(tree_));
  std::mt19937 random_{GetParam()};
  std::vector<bool> closed_;
  std::vector<std::uint32_t> closed_list_;
};

TEST_P(RandomLevel, NeverHidesAClearLine) {
  ASSERT_THAT(find_faults(tree_), testing::IsEmpty());
  int clear = 0;
  int hidden = 0;
  for (int trial = 0; trial < 150; ++trial) {
    shut_doors(trial % 3 / 3.0);
    const Vec3 eye = warren_.empty_point().second;
    const std::array<Plane, 5> frustum =
        perspective_frustum(eye, warren_.empty_point().second - eye, {0, 0, 1}, 1.8, 1.5, 0.001);
    const View view{.eye = eye, .frustum = std::span(frustum).first(trial % 2 == 0 ? 0 : 5)};
    const Sight sight(tree_, view, scratch_, closed_list_);
    ASSERT_FALSE(sight.sees_everything());
    for (int line = 0; line < 60; ++line) {
      const Vec3 target = warren_.empty_point().second;
      if (std::ranges::any_of(view.frustum, [&](const Plane& plane) { return plane.distance(target) < 0; })) continue;
      hidden += sight.sees(target) ? 0 : 1;
      if (!warren_.is_clear(eye, target, closed_)) continue;
      ++clear;
      ASSERT_TRUE(sees(tree_, eye, target) && hears(tree_, eye, target));
      ASSERT_TRUE(sight.sees(target) && sight.hears(target));
      ASSERT_TRUE(sight.sees(Box{target, target + Vec3{2, 3, 1}}));
    }
  }
  EXPECT_GT(clear, 100);
  EXPECT_GT(hidden, 0);
}

TEST_P(RandomLevel, ReachesJustTheAreasThatOpenDoorsLeadTo) {
  if (plan_.in_the_open) return;
  for (int trial = 0; trial < 200; ++trial) {
    shut_doors(trial % 2 == 0 ? 1 : 0);
    const auto [from, eye] = warren_.empty_point();
    const auto [to, target] = warren_.empty_point();
    const Sight sight(tree_, {.eye = eye}, scratch_, closed_list_);
    const bool is_joined = warren_.is_joined(from, to, closed_);
    // Rounding now and then joins two areas of a turned level, which only lets more be seen.
    if (is_joined || !plan_.turned) {
      ASSERT_EQ(sight.reaches(locate_area(tree_, target)), is_joined);
    }
  }
}

TEST_P(RandomLevel, HearsWhatItsVisibleLeavesSee) {
  if (tree_.visibility.has_own_cells()) return;
  const std::span<const VisLeaf> leaves = tree_.visibility.leaves;
  for (int trial = 0; trial < 300; ++trial) {
    const std::uint32_t a = leaves[random_() % leaves.size()].leaf;
    const std::uint32_t b = leaves[random_() % leaves.size()].leaf;
    const auto sees_both = [&](const VisLeaf& middle) {
      return sees(tree_, a, middle.leaf) && sees(tree_, middle.leaf, b);
    };
    ASSERT_EQ(hears(tree_, a, b), std::ranges::any_of(leaves, sees_both));
  }
}

TEST_P(RandomLevel, KeepsTheOrderOfTheWholeWalk) {
  const View view{.eye = warren_.empty_point().second};
  const std::vector<std::uint32_t> all = drawing_order(tree_, view);
  auto next = all.begin();
  walk_visible(tree_, view, Sight(tree_, view, scratch_), [&](std::uint32_t fragment) {
    next = std::find(next, all.end(), fragment);
    ASSERT_NE(next, all.end());
  });
  EXPECT_NE(next, all.begin());
}

TEST_P(RandomLevel, SeesJustTheClustersThatHaveAFaceToDraw) {
  ClusterOptions options{.count = 12, .left_out = std::vector<bool>(tree_.info.input_faces), .name_prefix = "part"};
  options.left_out[3] = true;
  const std::vector<std::byte> file = pbsp_bytes(with_clusters(tree_, options));
  TreeView tree;
  ASSERT_FALSE(open_pbsp(file, tree));
  ASSERT_EQ(cluster_count(tree), 12U);
  EXPECT_EQ(cluster_name(tree, 11), "part11");
  for (std::uint32_t face = 0; face < tree.info.input_faces; ++face)
    ASSERT_EQ(cluster_of_face(tree, face) == kNone, face == 3);
  for (int trial = 0; trial < 20; ++trial) {
    shut_doors(0.7);
    const View view{.eye = warren_.empty_point().second};
    const Sight sight(tree, view, scratch_, closed_list_);
    std::set<std::uint32_t> drawn;
    std::set<std::uint32_t> listed;
    walk_visible(tree, view, sight,
                 [&](std::uint32_t fragment) { drawn.insert(cluster_of_face(tree, tree.fragments[fragment].face)); });
    drawn.erase(kNone);
    for_each_visible_cluster(tree, sight, [&](std::uint32_t cluster) { listed.insert(cluster); });
    ASSERT_EQ(listed, drawn);
  }
}

INSTANTIATE_TEST_SUITE_P(Warrens, RandomLevel, testing::Range(0U, 2 * kLeafLevels));

TEST(PictureFromThePvs, IsTheSamePicture) {
  std::uint64_t skipped = 0;
  for (unsigned number = 1; number < 2 * kLeafLevels; number += 2) {
    WarrenPlan plan = plan_number(number);
    plan.door_share = number % 4 == 1 ? 0.3 : 0.05;
    Warren warren(plan);
    const Tree tree = with_cells_number(warren, number);
    std::vector<std::uint32_t> drawn_doors;
    for (std::uint32_t door = 0; door < tree.visibility.doors.size(); ++door) {
      if (tree.visibility.doors[door].object != kNone) drawn_doors.push_back(door);
    }
    for (int trial = 0; trial < 12; ++trial) {
      RenderOptions options{.camera = {warren.empty_point().second, warren.empty_point().second, 100},
                            .method = static_cast<RenderMethod>(trial % 3),
                            .color_by = ColorBy::kFragment,
                            .width = 120,
                            .height = 90,
                            .supersampling = 1};
      const Picture whole = render(tree, options);
      options.use_visibility = true;
      options.closed_doors = std::span(drawn_doors).first(trial % 2 * drawn_doors.size());
      const Picture culled = render(tree, options);
      EXPECT_TRUE(culled.image.rgb == whole.image.rgb) << "level " << number << ", view " << trial;
      EXPECT_LE(culled.faces_skipped, culled.fragments_skipped);
      skipped += culled.faces_skipped;
    }
  }
  EXPECT_GT(skipped, 1000U);
}

TEST(WithVisibility, GivesTheSameBytesOnAnyNumberOfThreads) {
  const Warren warren({.size = {14, 14, 2}, .solid_share = 0.55, .turned = true});
  const Tree tree = warren.tree();
  for (const VisCells cells : {VisCells::kLeaves, VisCells::kOccluders}) {
    const auto bytes_with = [&](const Context& context) {
      return pbsp_bytes(with_clusters(
          with_visibility(tree, {.cells = cells, .cell_budget = 32}, warren.unseen_doors(), context), {}, context));
    };
    EXPECT_TRUE(bytes_with({.threads = 1}) == bytes_with({}));
  }
}

}  // namespace
}  // namespace partita::test
