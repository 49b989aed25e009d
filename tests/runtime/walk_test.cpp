#include <gmock/gmock.h>

#include "support/shapes.h"
#include "support/trees.h"

namespace partita::test {
namespace {

using Order = std::vector<std::uint32_t>;

/// The textbook recursion, for node trees.
void paint(const Tree& tree, Slot slot, const View& view, Order& order) {  // NOLINT(misc-no-recursion)
  if (is_leaf(slot)) return;
  const Node& node = tree.nodes[static_cast<std::size_t>(slot)];
  const bool in_front = tree.plane(node.plane).distance(tree.to_local(view.eye)) >= 0;
  paint(tree, in_front ? node.back : node.front, view, order);
  const std::uint32_t start = view.facing_last && in_front ? node.same_count : 0;
  for (std::uint32_t step = 0; step < node.fragment_count(); ++step) {
    const std::uint32_t i = (start + step) % node.fragment_count();
    if (!view.cull_back_faces || in_front == (i < node.same_count)) order.push_back(node.first_fragment + i);
  }
  paint(tree, in_front ? node.front : node.back, view, order);
}

/// Parallel squares in shuffled runs, whose tree is far deeper than a walk's own stack.
Tree deep_tree() {
  Mesh mesh;
  for (int i = 0; i < 1500; ++i) {
    const double z = (i % 3 == 0 ? -1 : 1) * (1500.0 - i) / 300 + (i % 7 == 0 ? 0.004 : 0);
    i % 2 == 0 ? mesh.add_face({{0, 0, z}, {1, 0, z}, {0, 1, z}}) : mesh.add_face({{0, 0, z}, {0, 1, z}, {1, 0, z}});
  }
  return build_tree(mesh, kFirst);
}

TEST(Walk, MatchesThePlainRecursion) {
  std::mt19937 random(1);
  const auto never_skip = [](std::uint32_t /*node*/, bool /*inside_frustum*/) { return Descent::kEnter; };
  for (const Tree& tree : {build_tree(rippled_ring(30)), build_tree(triangle_soup(random, 200, true)), deep_tree()}) {
    for (int trial = 0; trial < 12; ++trial) {
      const View view{.eye = random_point(random, 5),
                      .front_to_back = trial % 2 == 1,
                      .cull_back_faces = trial % 4 >= 2,
                      .facing_last = trial >= 4};
      Order expected;
      paint(tree, tree.root(), view, expected);
      if (view.front_to_back) std::ranges::reverse(expected);
      EXPECT_EQ(drawing_order(tree, view), expected);
      Order stepped;
      walk(
          tree, view, [&](std::uint32_t fragment) { stepped.push_back(fragment); }, NoWalkTracer{}, never_skip);
      EXPECT_EQ(stepped, expected);
    }
  }
  EXPECT_GT(deep_tree().info.depth, 1000U);
}

TEST(Walk, AgreesWithItsReverseAndWithRanksInEveryKindOfTree) {
  std::mt19937 random(2);
  for (const TreeKind kind : kAllKinds) {
    const Tree tree = build_tree(rippled_ring(24), {.kind = kind});
    for (View view :
         {View{.eye = random_point(random, 4), .facing_last = true}, View{.direction = random_point(random, 1)}}) {
      Order order = drawing_order(tree, view);
      Order ranks(tree.fragments.size());
      ASSERT_EQ(order.size(), ranks.size());
      rank_fragments(tree, view, ranks);
      for (std::uint32_t i = 0; i < order.size(); ++i) ASSERT_EQ(ranks[order[i]], i);
      view.front_to_back = true;
      std::ranges::reverse(order);
      EXPECT_EQ(drawing_order(tree, view), order);
    }
  }
}

TEST(Walk, CullsJustTheBackFacesOfALeafTree) {
  const Tree tree = build_tree(rippled_ring(12), {.kind = TreeKind::kLeaf, .outward_leaves = true});
  const Vec3 eye{1.1, 2.3, 4.7};
  Order expected = drawing_order(tree, {.eye = eye});
  std::erase_if(expected,
                [&](std::uint32_t i) { return tree.plane(tree.fragments[i].plane).distance(tree.to_local(eye)) < 0; });
  EXPECT_EQ(drawing_order(tree, {.eye = eye, .cull_back_faces = true}), expected);
}

TEST(Walk, StopsWhenTheVisitorOrTheGateSaysSo) {
  const Tree tree = build_tree(rippled_ring(30));
  int visits = 0;
  EXPECT_FALSE(walk(tree, {.front_to_back = true}, [&](std::uint32_t /*fragment*/) { return ++visits < 5; }));
  EXPECT_EQ(visits, 5);

  std::size_t drawn = 0;
  const auto skip_node_one = [](std::uint32_t node, bool /*inside*/) {
    return node == 1 ? Descent::kSkip : Descent::kEnter;
  };
  EXPECT_TRUE(walk(
      tree, {}, [&](std::uint32_t /*fragment*/) { ++drawn; }, NoWalkTracer{}, skip_node_one));
  EXPECT_EQ(drawn, tree.fragments.size() - tree.nodes[1].subtree_count);
}

TEST(Walk, FrustumCullingKeepsAllThatIsInViewInOrder) {
  std::mt19937 random(3);
  for (const BuildOptions& options :
       {BuildOptions{}, BuildOptions{.bounds = BoundsKind::kSphere}, BuildOptions{.kind = TreeKind::kLeaf}}) {
    const Tree tree = build_tree(rippled_ring(30), options);
    for (int trial = 0; trial < 10; ++trial) {
      const Vec3 eye = random_point(random, 3);
      const auto frustum = perspective_frustum(eye, random_point(random, 1), {0, 0, 1}, 0.9, 1.5, 0.1);
      const auto in_view = [&](Vec3f vertex) {
        return std::ranges::all_of(frustum,
                                   [&](const Plane& plane) { return plane.distance(tree.to_world(vertex)) >= 0; });
      };
      const auto is_unseen = [&](std::uint32_t i) {
        return std::ranges::none_of(tree.vertices_of(tree.fragments[i]), in_view);
      };
      Order all = drawing_order(tree, {.eye = eye});
      Order culled = drawing_order(tree, {.eye = eye, .frustum = frustum});
      EXPECT_LT(culled.size(), all.size() * 2 / 3);
      std::erase_if(all, is_unseen);
      std::erase_if(culled, is_unseen);
      EXPECT_EQ(culled, all);
    }
  }
}

TEST(WalkSteps, GivesCollinearWallsOneStepAndVisitsEveryLeaf) {
  const Tree tree = build_tree(walls(kLessonMap), kFirst);
  std::vector<Slot> steps;
  walk_steps(tree, {.eye = {1, 5}}, [&](Step step) { steps.push_back(step.slot); });
  EXPECT_EQ(steps.size(), 21U);
  EXPECT_EQ(steps.back(), slot_of_leaf(1));
}

}  // namespace
}  // namespace partita::test
