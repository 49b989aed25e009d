#include <gmock/gmock.h>

#include "partita/inspect.h"
#include "support/shapes.h"
#include "support/trees.h"

namespace partita::test {
namespace {

/// The faults of a sound tree after one of its arrays has been changed.
template <class Record, class Change>
std::string faults_after(const Tree& tree, std::span<const Record> TreeView::*array, Change change) {
  std::vector<Record> records((tree.*array).begin(), (tree.*array).end());
  change(records);
  TreeView changed = static_cast<const TreeView&>(tree);
  changed.*array = records;
  return joined(find_faults(changed), "\n");
}

TEST(FindFaults, CatchesEachKindOfDamage) {
  using testing::HasSubstr;
  const Tree tree = build_tree(walls(kFiveWalls), kFirst);
  EXPECT_THAT(find_faults(tree), testing::IsEmpty());
  EXPECT_THAT(faults_after(tree, &TreeView::vertices, [](auto& v) { v[0].y += 1; }),
              HasSubstr("fragment 0: it does not lie on"));
  EXPECT_THAT(faults_after(tree, &TreeView::vertices, [](auto& v) { v[2].y -= 1; }),
              HasSubstr("node 0: a fragment in its front"));
  EXPECT_THAT(faults_after(tree, &TreeView::vertices, [](auto& v) { std::swap(v[0], v[1]); }),
              HasSubstr("faces against its plane"));
  EXPECT_THAT(faults_after(tree, &TreeView::node_boxes, [](auto& b) { b[1].max.x -= 1; }),
              HasSubstr("node 1: its bounds"));
  EXPECT_THAT(faults_after(tree, &TreeView::nodes, [](auto& n) { n[2].id = 9; }),
              HasSubstr("node 2: its id should be 2"));
  EXPECT_THAT(faults_after(tree, &TreeView::nodes, [](auto& n) { std::swap(n[2].front, n[2].back); }),
              HasSubstr("tree order"));
  EXPECT_THAT(faults_after(tree, &TreeView::nodes, [](auto& n) { n[2].front = 0; }), HasSubstr("out of range"));
  EXPECT_THAT(faults_after(tree, &TreeView::fragments, [](auto& f) { f[1].plane ^= 1; }),
              HasSubstr("the plane of its list"));

  const Tree pillar = build_tree(walls(kPillar), {.kind = TreeKind::kLeaf, .outward_leaves = true});
  EXPECT_THAT(
      faults_after(pillar, &TreeView::leaves, [](auto& l) { std::swap(l[0].inward_count, l[0].outward_count); }),
      HasSubstr("leaf 0: its fragments are not a convex set"));
}

}  // namespace
}  // namespace partita::test
