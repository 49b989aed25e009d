// Small 2D cases whose answers were worked out in exact arithmetic.
#include <gmock/gmock.h>

#include <limits>

#include "partita/map2d.h"
#include "support/files.h"
#include "support/trees.h"

namespace partita::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

std::vector<double> region_areas(const Tree& tree, const Rectangle& map) {
  std::vector<double> areas;
  for (const std::vector<Vec2>& region : map_shapes(tree, map).regions) {
    double& area = areas.emplace_back();
    for (std::size_t i = 0; i < region.size(); ++i) area += cross(region[i], region[(i + 1) % region.size()]) / 2;
  }
  return areas;
}

std::array<std::size_t, 3> nodes_fragments_depth(const Tree& tree) {
  return {tree.nodes.size(), tree.fragments.size(), tree.info.depth};
}

/// The name of the wall that each node's plane came from, in pre-order.
std::string splitters_of(const std::string& text, BuildOptions options) {
  struct Names : BuildTracer {
    void splitter(const SplitterEvent& event) override { faces.push_back(event.splitter.face); }
    std::vector<std::uint32_t> faces;
  } tracer;
  options.tracer = &tracer;
  static_cast<void>(build_tree(walls(text), options));
  std::string names;
  for (const std::uint32_t face : tracer.faces) names += walls(text)[face].name;
  return names;
}

TEST(FiveWalls, BuildWithOneCutAndFixedNumbering) {
  const Tree tree = build_tree(walls(kFiveWalls), kFirst);
  EXPECT_EQ(notation(tree), "b(c2(d(L0, L1), e(L2, L3)), a(c1(L4, L5), L6))");
  EXPECT_THAT(nodes_fragments_depth(tree), ElementsAre(6, 6, 3));
  EXPECT_EQ(tree.leaf_count(), 7U);
  EXPECT_EQ(tree.info.cuts, 1U);
  std::vector<std::pair<Slot, Slot>> children;
  std::vector<std::pair<int, int>> parents_and_depths;
  for (const Node& node : tree.nodes) {
    children.emplace_back(node.front, node.back);
    parents_and_depths.emplace_back(node.parent, node.depth);
  }
  EXPECT_THAT(children, ElementsAre(Pair(1, 4), Pair(2, 3), Pair(-1, -2), Pair(-3, -4), Pair(5, -7), Pair(-5, -6)));
  EXPECT_THAT(parents_and_depths, ElementsAre(Pair(-1, 0), Pair(0, 1), Pair(1, 2), Pair(1, 2), Pair(0, 1), Pair(4, 2)));
  EXPECT_THAT(region_areas(tree, {{-2, -6}, {10, 6}}), ElementsAre(40, 8, 18, 6, 32, 16, 24));
}

TEST(FiveWalls, AreOrderedFromAnyEye) {
  const Tree tree = build_tree(walls(kFiveWalls), kFirst);
  EXPECT_EQ(order_from(tree, 2, 2), "a c1 b e c2 d");
  EXPECT_EQ(order_from(tree, 10, 3), "a c1 b d c2 e");
  EXPECT_EQ(order_from(tree, 7, -1), "d c2 e b a c1");
  EXPECT_EQ(order_from(tree, -2, 0), "a c1 b e c2 d");
  EXPECT_EQ(locate_leaf(tree, {2, 2}), 0U);
  EXPECT_EQ(locate_leaf(tree, {10, 3}), 3U);
  EXPECT_EQ(locate_leaf(tree, {7, -1}), 5U);
  std::array<std::uint32_t, 6> ranks{};
  rank_fragments(tree, {.eye = {2, 2}}, ranks);
  EXPECT_THAT(ranks, ElementsAre(2, 4, 5, 3, 0, 1));  // Of b, c2, d, e, a and c1.
}

TEST(FiveWalls, AreCulledToAFrustum) {
  const auto frustum = perspective_frustum({2, 2, 0}, {0, 1, 0}, {0, 0, 1}, std::numbers::pi / 2, 1, 1);
  EXPECT_EQ(order_of(build_tree(walls(kFiveWalls), kFirst), {.eye = {2, 2}, .frustum = frustum}), "b c2 d");
}

TEST(FiveWalls, NeedNoCutWithFewestCuts) {
  const Tree tree = build_tree(walls(kFiveWalls), {.strategy = Strategy::kFewest});
  EXPECT_EQ(notation(tree), "a(c(b(d(L0, L1), L2), e(L3, L4)), L5)");
  EXPECT_THAT(nodes_fragments_depth(tree), ElementsAre(5, 5, 4));
  EXPECT_EQ(build_tree(walls(kFiveWalls), {.strategy = Strategy::kOptimal}).nodes.size(), 5U);
}

TEST(EightWalls, BuildAndOrderWithNoCut) {
  const Tree tree = build_tree(
      walls("E 0,0>4,0 G -2,1>-2,5 H 6,7>0,7 D 2,-6>2,-2 A -4,-3>0,-3 B -4,-6>0,-6 C 8,-5>4,-5 F 7,-2>4,-3"), kFirst);
  EXPECT_EQ(notation(tree), "E(G(L0, H(L1, L2)), D(A(L3, B(L4, L5)), C(L6, F(L7, L8))))");
  EXPECT_THAT(nodes_fragments_depth(tree), ElementsAre(8, 8, 4));
  EXPECT_EQ(order_from(tree, 5, 3), "B A D C F E G H");
  EXPECT_EQ(order_from(tree, -3, -4), "H G E C F D A B");
}

TEST(Order, ByDirectionIsNotByPosition) {
  const Tree tree = build_tree(walls("p 1,2>1,6 q 2,4>2,12"), kFirst);
  EXPECT_EQ(order_from(tree, 0, 0), "q p");
  EXPECT_EQ(order_of(tree, {.direction = Vec3{-1, 10, 0}}), "p q");
}

TEST(LShapedRoom, AsASolidNodeTree) {
  const Tree tree = build_tree(walls(kLShapedRoom), {.kind = TreeKind::kSolidNode, .strategy = Strategy::kFirst});
  EXPECT_EQ(notation(tree), "b(a(f(e1(L0, L1), L2), L3), c(d(e2(L4, L5), L6), L7))");
  EXPECT_EQ(tree.info.depth, 4U);
  for (std::uint32_t leaf = 0; leaf < 8; ++leaf) EXPECT_EQ(!tree.leaves[leaf].solid(), leaf == 0 || leaf == 4);
  const std::vector<double> areas = region_areas(tree, {{-2, -2}, {10, 10}});
  EXPECT_EQ(areas[0], 32);
  EXPECT_EQ(areas[4], 16);
  for (const auto& [point, leaf] :
       {std::pair{Vec3{2, 6}, 0U}, {{6, 2}, 4U}, {{6, 6}, 7U}, {{-1, 4}, 2U}, {{9, 2}, 6U}}) {
    EXPECT_EQ(locate_leaf(tree, point), leaf);
    EXPECT_EQ(is_solid(tree, point), leaf != 0 && leaf != 4);
  }
}

TEST(LShapedRoom, AsLeafTrees) {
  BuildOptions options{.kind = TreeKind::kLeaf, .strategy = Strategy::kFirst};
  EXPECT_EQ(notation(build_tree(walls(kLShapedRoom), options)), "*({a b e1 f}, {c d e2})");
  EXPECT_EQ(splitters_of(kLShapedRoom, options), "b");
  options.outward_leaves = true;
  EXPECT_EQ(build_tree(walls(kLShapedRoom), options).nodes.size(), 1U);

  options = {.kind = TreeKind::kSolidLeaf, .strategy = Strategy::kFirst};
  EXPECT_EQ(notation(build_tree(walls(kLShapedRoom), options)),
            "*(*(*(*({a b e1 f}, #), #), #), *(*(*({c d e2}, #), #), #))");
  EXPECT_EQ(splitters_of(kLShapedRoom, options), "bafecde");
}

TEST(Pillar, IsConvexOnlyOutwards) {
  BuildOptions options{.kind = TreeKind::kLeaf, .strategy = Strategy::kFirst};
  EXPECT_EQ(notation(build_tree(walls(kPillar), options)), "*({p}, *({q}, *({r}, {s})))");
  EXPECT_EQ(splitters_of(kPillar, options), "pqr");
  options.outward_leaves = true;
  const Tree tree = build_tree(walls(kPillar), options);
  EXPECT_EQ(notation(tree), "{p q r s}");
  EXPECT_EQ(order_from(tree, -1, 1), "q r s p");
}

TEST(Pillar, KeepsItsSplitterWhenThatSideStaysConvex) {
  BuildOptions options{.kind = TreeKind::kLeaf, .strategy = Strategy::kFirst, .outward_leaves = true};
  const std::vector<Wall> scene = walls(kPillar + " t -3,2>-3,0 u -5,0>-5,2");
  EXPECT_THAT(notation(build_tree(scene, options)), HasSubstr("{q r s}"));
  options.splitter_to_convex_side = true;
  EXPECT_EQ(notation(build_tree(scene, options)), "*({t u}, {p q r s})");
}

TEST(SplitterScores, PickTheExpectedWalls) {
  const std::string text = "a 4,5>6,5 b 7,2>7,6 c 5,6>5,8 d 2,4>6,4 e 0,4>0,8 f 6,0>6,3 g 0,0>0,3";
  const auto expect = [&](const BuildOptions& options, char root, std::array<std::size_t, 3> counts) {
    EXPECT_EQ(splitters_of(text, options)[0], root);
    EXPECT_EQ(nodes_fragments_depth(build_tree(walls(text), options)), counts) << root;
  };
  const auto score = [](Weights weights) { return BuildOptions{.strategy = Strategy::kScore, .weights = weights}; };
  expect(kFirst, 'a', {9, 9, 5});
  expect({.strategy = Strategy::kFewest}, 'b', {7, 7, 5});
  expect(score({1, 0, 0}), 'c', {12, 12, 4});
  expect(score({1, 2, 0}), 'd', {9, 9, 4});
  expect(score({1, 8, 0}), 'f', {7, 7, 5});
  expect(score({1, 8, -1}), 'e', {6, 7, 4});
  expect(score({1, 8, 1}), 'f', {7, 7, 5});
  EXPECT_EQ(build_tree(walls(text), {.strategy = Strategy::kOptimal}).nodes.size(), 6U);
}

TEST(LessonMap, BuildsAndOrders) {
  const Tree tree = build_tree(walls(kLessonMap), kFirst);
  EXPECT_EQ(notation(tree), "a+b(c2(d(L0, e(L1, L2)), f(L3, L4)), c1(g(L5, j(L6, L7)), h(L8, i(L9, L10))))");
  EXPECT_THAT(nodes_fragments_depth(tree), ElementsAre(10, 11, 4));
  EXPECT_THAT(region_areas(tree, {{0, 0}, {8, 8}}), ElementsAre(4, 6, 6, 8, 8, 8, 4, 4, 8, 4, 4));
  EXPECT_EQ(order_from(tree, 1, 5), "i h c1 j g a b f c2 d e");
  EXPECT_EQ(order_from(tree, 7, 1), "d e c2 f a b g j c1 h i");
  EXPECT_EQ(locate_leaf(tree, {1, 5}), 1U);
  EXPECT_EQ(locate_leaf(tree, {7, 1}), 10U);
  EXPECT_EQ(notation(build_tree(walls(kLessonMap), {.strategy = Strategy::kFewest})),
            "c(a(d(L0, e(L1, L2)), g(L3, j(L4, L5))), b(f(L6, L7), h(L8, i(L9, L10))))");
}

TEST(LessonMap, WithOneFacePerNodePassesCollinearWallsDownTheFront) {
  const Tree tree = build_tree(walls(kLessonMap), {.strategy = Strategy::kFirst, .one_face_per_node = true});
  EXPECT_THAT(notation(tree), testing::StartsWith("a(b(c2("));
  EXPECT_EQ(tree.nodes.size(), tree.fragments.size());
}

TEST(ClipLine, GivesTwoEndsOrMisses) {
  const Rectangle map{{0, 0}, {8, 6}};
  EXPECT_EQ(clip_line({{2, 1}, {4, 2}}, map), (Segment{Vec2{0, 0}, Vec2{8, 4}}));
  EXPECT_EQ(clip_line({{4, 2}, {2, 1}}, map), (Segment{Vec2{8, 4}, Vec2{0, 0}}));
  EXPECT_EQ(clip_line({{1, 0}, {2, 0}}, map), (Segment{Vec2{0, 0}, Vec2{8, 0}}));
  EXPECT_EQ(clip_line({{9, 0}, {9, 1}}, map), std::nullopt);
}

TEST(Walls, NoneGiveOneLeaf) {
  const Tree tree = build_tree(std::vector<Wall>{});
  EXPECT_EQ(tree.root(), -1);
  EXPECT_EQ(tree.leaf_count(), 1U);
  EXPECT_EQ(order_from(tree, 0, 0), "");
}

TEST(Walls, BadInputIsLocated) {
  EXPECT_THAT(error_from([] { return build_tree(walls("a 0,0>1,0 b 2,2>2,2")); }),
              HasSubstr("wall 2: it has no length"));
  const std::array<Wall, 1> endless = {{{{0, 0}, {std::numeric_limits<double>::infinity(), 0}}}};
  EXPECT_EQ(error_from([&] { return build_tree(endless); }), "wall 1: a number is not finite");
  EXPECT_THAT(error_from([] { return strategy_named("best"); }),
              HasSubstr("unknown strategy \"best\"; use tuned, first"));
}

TEST(Walls, AreCutWhereTheyTrulyCross) {
  const Tree tree = build_tree(walls("x 1,5>1,6 w 0,0>3,1"), kFirst);
  EXPECT_NEAR(tree.to_world(tree.vertices_of(tree.fragments[1])[1]).y, 1.0 / 3, 1e-6);
  // A point a hundred lengths from a tiny wall is not on it.
  EXPECT_EQ(locate_leaf(build_tree(walls("w 0,0>1e-6,0")), {0, -1e-4}), 1U);
}

TEST(Walls, AnEyeOnASlantedOrDecimalWallIsInFront) {
  for (const std::string text : {"w 7,-2>4,-3", "w 4,-3>7,-2"})
    EXPECT_EQ(locate_leaf(build_tree(walls(text)), {1, -4}), 0U);
  for (const std::string text : {"w 0.1,0>0.1,1 v 3,0>3,1", "w 0.1,1>0.1,0 v -3,0>-3,1"}) {
    EXPECT_EQ(locate_leaf(build_tree(walls(text), kFirst), {0.1, 7}), 0U);
  }
}

TEST(Separators, KeepObjectsWhole) {
  const std::vector<Wall> scene = walls("a 0,0>2,0 b 2,1>0,1 c 4,-1>4,2");
  const Tree together = build_tree(scene, kFirst);
  EXPECT_EQ(together.nodes.size(), 5U);
  EXPECT_EQ(together.info.cuts, 2U);

  const Tree apart = build_tree(scene, {.strategy = Strategy::kFirst, .separators = {Plane::through({3, 0}, {-1, 0})}});
  EXPECT_EQ(notation(apart), "*(a(b(L0, L1), L2), c(L3, L4))");
  EXPECT_EQ(order_from(apart, 5, 3), "a b c");
  EXPECT_EQ(order_from(apart, -1, -1), "c b a");
  EXPECT_EQ(apart.nodes[1].id, 1U);
}

TEST(Separators, AreFoundBetweenObjects) {
  const BuildOptions options{.strategy = Strategy::kFirst, .separate_objects = true};
  const Tree tree = build_tree(walls("a 0,0>2,0 a 2,1>0,1 c 4,-1>4,2"), options);
  EXPECT_EQ(notation(tree), "*(a(a(L0, L1), L2), c(L3, L4))");
  EXPECT_EQ(tree.plane(tree.nodes[0].plane).distance(tree.to_local({3, 9, 0})), 0);

  // No axis plane parts these two, and the first wall of each would cut the other.
  const std::vector<Wall> slanted = walls("a 4,5>3,6 a 0,1>8,9 b 5,4>6,3 b 1,0>9,8");
  EXPECT_GT(build_tree(slanted, kFirst).info.cuts, 0U);
  EXPECT_THAT(notation(build_tree(slanted, options)), testing::MatchesRegex(R"(\*\(a[^b]*, b[^a]*)"));
}

TEST(Separators, ThatSeparateNothingAreReported) {
  std::string warning;
  const Context context{.on_warning = [&](std::string_view message) { warning = message; }};
  const Tree tree = build_tree(
      walls(kFiveWalls), {.strategy = Strategy::kFirst, .separators = {Plane::through({1e9, 0}, {1, 0})}}, context);
  EXPECT_EQ(tree.nodes.size(), 6U);
  EXPECT_THAT(warning, HasSubstr("separator 1 was not used"));
}

TEST(Ids, AreSharedByNodesAndTheirFragments) {
  const Tree tree = build_tree(walls("p 0,0>1,0 r 5,0>4,0 q 2,0>3,0 s 0,1>1,1 t 0,-1>1,-1"), kFirst);
  EXPECT_EQ(notation(tree), "p+q+r(s(L0, L1), t(L2, L3))");
  EXPECT_EQ(tree.nodes[0].opposite_count, 1U);
  EXPECT_THAT((std::array{tree.nodes[0].id, tree.nodes[1].id, tree.nodes[2].id}), ElementsAre(0, 3, 4));
}

}  // namespace
}  // namespace partita::test
