#include <gmock/gmock.h>

#include "partita/tree_files.h"
#include "support/shapes.h"
#include "support/trees.h"

namespace partita::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

struct Recorder : BuildTracer {
  void splitter(const SplitterEvent& event) override {
    sequence += 'S';
    splitters.push_back(event);
    if (event.node == 0) root_corners.assign(event.splitter.corners.begin(), event.splitter.corners.end());
  }
  void classify(const ClassifyEvent& event) override {
    sequence += 'c';
    if (event.node == 0) ++root_sides.at(static_cast<std::size_t>(event.side));
  }
  void leaf(const LeafEvent& event) override {
    sequence += 'L';
    leaves.push_back(event);
  }

  std::string sequence;
  std::vector<SplitterEvent> splitters;
  std::vector<LeafEvent> leaves;
  std::vector<Vec3> root_corners;
  std::array<int, 4> root_sides{};
};

TEST(BuildTracer, SeesEachStepOfTheLessonMap) {
  Recorder recorder;
  static_cast<void>(build_tree(walls(kLessonMap), {.strategy = Strategy::kFirst, .tracer = &recorder}));
  EXPECT_EQ(std::ranges::count(recorder.sequence, 'S'), 10);
  EXPECT_EQ(std::ranges::count(recorder.sequence, 'c'), 19);
  EXPECT_EQ(std::ranges::count(recorder.sequence, 'L'), 11);
  EXPECT_THAT(recorder.sequence, testing::StartsWith("ScccccccccScccScLSLLSLL"));

  const SplitterEvent& root = recorder.splitters[0];
  EXPECT_EQ(root.candidates, 10U);
  EXPECT_EQ(root.cuts, 1U);
  EXPECT_EQ(root.parent, kNoParent);
  EXPECT_EQ(root.plane, (Plane{{0, 1, 0}, -4}));
  EXPECT_THAT(recorder.root_corners, ElementsAre(Vec3{0, 4, 0}, Vec3{3, 4, 0}));
  EXPECT_THAT(recorder.root_sides, ElementsAre(1, 3, 4, 1));  // On, front, back and spanning.
  EXPECT_EQ(recorder.splitters[5].side, Side::kBack);
  EXPECT_THAT(recorder.leaves[0], FieldsAre(0, 3, 2, Side::kFront));
}

TEST(BuildTracer, ChangesNothingInATreeThatThreadsWouldBuild) {
  const Mesh mesh = rippled_ring(60);
  Recorder recorder;
  const Tree traced = build_tree(mesh, {.tracer = &recorder});
  EXPECT_EQ(recorder.splitters.size(), traced.nodes.size());
  EXPECT_TRUE(pbsp_bytes(traced) == pbsp_bytes(build_tree(mesh)));
}

TEST(WalkTracer, SeesEachNodeEnteredAndPainted) {
  struct {
    void visit(const VisitEvent& event) { visits.push_back(event); }
    void paint(const PaintEvent& event) { paints.push_back(event); }
    std::vector<VisitEvent> visits;
    std::vector<PaintEvent> paints;
  } tracer;
  const Tree tree = build_tree(walls(kLessonMap), kFirst);
  std::vector<std::uint32_t> order;
  walk(
      tree, {.eye = {1, 5}}, [&](std::uint32_t fragment) { order.push_back(fragment); }, tracer);
  EXPECT_EQ(order, drawing_order(tree, {.eye = {1, 5}}));
  ASSERT_EQ(tracer.visits.size(), 10U);
  ASSERT_EQ(tracer.paints.size(), 10U);
  EXPECT_THAT(tracer.visits[0], FieldsAre(0, 0, true, false));
  EXPECT_THAT(tracer.paints[5], FieldsAre(0, 6, 2));

  tracer.paints.clear();
  const Tree room = build_tree(walls(kLShapedRoom), {.kind = TreeKind::kLeaf, .strategy = Strategy::kFirst});
  walk(
      room, {.eye = {1, 5}}, [](std::uint32_t /*fragment*/) {}, tracer);
  EXPECT_THAT(tracer.paints, ElementsAre(FieldsAre(slot_of_leaf(1), 1, 3), FieldsAre(slot_of_leaf(0), 2, 4)));
}

}  // namespace
}  // namespace partita::test
