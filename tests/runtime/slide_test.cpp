#include "partita/runtime/slide.h"

#include <gtest/gtest.h>

#include "partita/build.h"
#include "support/shapes.h"

namespace partita {
namespace {

/// A block on the floor y = 0, from z = -20 to 20, whose top rises from `low` at x = `from` to `high` at x = `to`.
void add_ramp(Mesh& mesh, double from, double to, double low, double high) {
  const std::size_t first = mesh.positions.size();
  test::add_box(mesh, {from, -1, -20}, {to, 1, 20});
  for (Vec3& at : std::span(mesh.positions).subspan(first)) at.y = at.y < 0 ? -1 : at.x == from ? low : high;
}

class Walking : public testing::TestWithParam<Body> {
 public:
  Walking() { add_ramp(mesh, -20, 40, 0, 0); }

  /// From x = 0 and on the floor, at 60 frames a second.
  Slide walk_for(double seconds, Vec3 wish) {
    const Tree tree = build_tree(mesh, {.kind = TreeKind::kSolidLeaf});
    Slide state{.position = start};
    for (int frame = 0; frame < seconds * 60; ++frame) {
      state = slide(tree, GetParam(), state.position, {wish.x, state.velocity.y - 9.8 / 60, wish.z}, 1.0 / 60,
                    {.step_height = 0.3});
      EXPECT_LE(state.kind, HitKind::kHit);
      frames_in_the_air += state.on_ground ? 0 : 1;
      farthest = std::max(farthest, state.position.x);
    }
    return state;
  }

  Mesh mesh;
  Vec3 start{0, 0.9, 0};
  int frames_in_the_air = 0;
  double farthest = 0;
};

TEST_P(Walking, KeepsItsSpeedOverTheSeamsOfAFloor) {
  mesh = {};
  for (double x = -2; x < 14; ++x) add_ramp(mesh, x, x + 1, 0, 0);
  EXPECT_LT(length(walk_for(3, {4, 0, 1}).position - Vec3{12, 0.9, 3}), 0.002);
  EXPECT_EQ(frames_in_the_air, 0);
}

TEST_P(Walking, SlidesAlongAWall) {
  add_ramp(mesh, 2, 3, 5, 5);
  const Slide end = walk_for(2, {4, 0, 3});
  EXPECT_LT(length(end.position - Vec3{1.6, 0.9, 6}), 0.002);
  EXPECT_LT(length(end.velocity - Vec3{0, 0, 3}), 1e-9);
  EXPECT_LT(length(end.wall_normal - Vec3{-1, 0, 0}), 1e-9);
}

TEST_P(Walking, ClimbsStairsAndFollowsThemDown) {
  for (double step = 1; step <= 4; ++step) add_ramp(mesh, 1 + step, 11 - step, step / 4, step / 4);
  EXPECT_NEAR(walk_for(3, {2, 0, 0}).position.y, 1.9, 0.002);
  const Slide end = walk_for(6, {2, 0, 0});
  EXPECT_GT(end.position.x, 11.5);
  EXPECT_NEAR(end.position.y, 0.9, 0.002);
  EXPECT_EQ(frames_in_the_air, 0);
}

TEST_P(Walking, IsStoppedByAStepThatIsTooHigh) {
  add_ramp(mesh, 2, 9, 0.45, 0.45);
  const Slide end = walk_for(2, {4, 0, 0});
  EXPECT_LT(end.position.x, 1.61);
  EXPECT_NEAR(end.position.y, 0.9, 0.002);
}

TEST_P(Walking, GoesUpAGentleSlopeWithoutTurningAndStandsOnIt) {
  mesh = {};
  add_ramp(mesh, -10, 30, 0, 16);
  for (Vec3& at : mesh.positions) at.y -= 4.2;
  const Slide end = walk_for(2, {3, 0, 2});
  EXPECT_NEAR(end.position.x, 6, 0.002);
  EXPECT_NEAR(end.position.z, 4, 0.002);
  EXPECT_TRUE(end.on_ground);
  EXPECT_NEAR(walk_for(2, {}).position.x, 0, 0.002);
}

TEST_P(Walking, CannotClimbASteepSlope) {
  add_ramp(mesh, 2, 6, 0, 8);
  const Slide end = walk_for(3, {4, 0, 1});
  EXPECT_LT(end.position.y, 0.9 + 0.31);
  EXPECT_NEAR(end.position.z, 3, 0.01);
}

TEST_P(Walking, FallsOffALedge) {
  mesh = {};
  add_ramp(mesh, -3, 1, 0, 0);
  const Slide end = walk_for(2, {4, 0, 0});
  EXPECT_FALSE(end.on_ground);
  EXPECT_LT(end.position.y, -5);
}

TEST_P(Walking, RestsAgainstAWallInAWorldOfTenKilometres) {
  test::add_box(mesh, {-5000, -3, -5000}, {5000, -2, 5000});
  add_ramp(mesh, 0.6, 3, 5, 5);
  for (const double speed : {0.1, 0.3, 1.0}) {
    const Slide end = walk_for(3, {speed, 0, 0});
    EXPECT_NEAR(end.position.x, 0.2, 0.01);
    EXPECT_NEAR(end.position.x, farthest, 1e-6);
  }
  EXPECT_EQ(frames_in_the_air, 0);
}

TEST_P(Walking, KeepsItsSpeedUpARampInAWorldOfTenKilometres) {
  test::add_box(mesh, {-5000, -3, -5000}, {5000, -2, 5000});
  add_ramp(mesh, 1, 11, 0, 9.6);
  EXPECT_NEAR(walk_for(4, {1, 0, 0}).position.x, 4, 0.02);
  EXPECT_EQ(frames_in_the_air, 0);
}

TEST_P(Walking, IsFreedFromAFloorAndAWallThatItStartsALittleWayInto) {
  add_ramp(mesh, -3, -0.39, 5, 5);
  for (const double depth : {0.0001, 0.03}) {
    start.y = 0.9 - depth;
    EXPECT_LT(length(walk_for(1, {0, 0, 2}).position - Vec3{0.01, 0.9, 2}), 0.002);
  }
}

TEST_P(Walking, KeepsToTheVeryEdgeOfALedge) {
  mesh = {};
  add_ramp(mesh, -3, -0.33, 0, 0);
  start.y = GetParam().is_round ? 0.5 + std::sqrt(0.4 * 0.4 - 0.33 * 0.33) : 0.9;
  EXPECT_LT(length(walk_for(2, {0, 0, 2}).position - start - Vec3{0, 0, 4}), 0.002);
}

INSTANTIATE_TEST_SUITE_P(Bodies, Walking, testing::Values(Body::box({0.4, 0.9, 0.4}), Body::capsule({0, 0.5, 0}, 0.4)),
                         [](const auto& each) { return each.param.is_round ? "capsule" : "box"; });

TEST(Sliding, FollowsASlopeDownUnderALowRoof) {
  Mesh mesh;
  add_ramp(mesh, 0, 10, 10, 1);
  test::add_box(mesh, {5, 8.4, -20}, {5.1, 20, 20});
  const Tree tree = build_tree(mesh, {.kind = TreeKind::kSolidLeaf});
  const Slide end = slide(tree, Body::box({0.5, 1, 0.5}), {2.5, 9.2, 0}, {4, -0.1, 0}, 1);
  EXPECT_LT(length(end.position - Vec3{6.5, 5.6, 0}), 0.001);
  EXPECT_TRUE(end.on_ground);
}

TEST(Sliding, NeverEndsInSolidAmongRandomShapes) {
  Mesh mesh = test::rippled_ring(10);
  for (Vec3& at : mesh.positions) at = at * 0.9;
  test::add_box(mesh, {-9, -9, -9}, {9, -3.5, 9});
  const Tree tree = build_tree(mesh, {.kind = TreeKind::kSolidLeaf});
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  for (const Body& body : {Body::box({0.3, 0.5, 0.2}), Body::sphere(0.4), Body::capsule({0.1, 0.4, 0}, 0.2)}) {
    Vec3 position;
    int hits = 0;
    for (int move = 0; move < 3000; ++move) {
      const Vec3 velocity = test::random_point(random, 2) - position * 0.2;
      const Slide end = slide(tree, body, position, velocity, 1, {.up = {0, move % 2 * 1.0, 0}, .step_height = 0.3});
      ASSERT_LE(end.kind, HitKind::kHit) << move;
      hits += end.kind == HitKind::kHit ? 1 : 0;
      position = end.position;
    }
    EXPECT_GT(hits, 500);
  }
}

TEST(Sliding, ReportsAStartInSolidAndBadNumbersWithoutMoving) {
  Mesh mesh;
  test::add_box(mesh, {0, 0, 0}, {4, 4, 4});
  const Tree tree = build_tree(mesh, {.kind = TreeKind::kSolidNode});
  const Slide stuck = slide(tree, Body::sphere(1), {2, 4.5, 2}, {0, 9, 0}, 1);
  EXPECT_EQ(stuck.kind, HitKind::kStartSolid);
  EXPECT_EQ(stuck.position, (Vec3{2, 4.5, 2}));
  EXPECT_EQ(slide(tree, Body::sphere(1), {9, 9, 9}, {std::nan(""), 0, 0}, 1).kind, HitKind::kInvalid);
  EXPECT_EQ(slide(tree, Body::sphere(1), {9, 9, 9}, {}, 1, {.step_height = -1}).kind, HitKind::kInvalid);
}

}  // namespace
}  // namespace partita
