#include "geom/plane.h"

#include <gmock/gmock.h>

#include <random>

#include "support/files.h"

namespace partita::test {
namespace {

constexpr std::int32_t kFarthest = kGridLimit - 1;

GridPoint extreme_point(std::mt19937_64& random) {
  const auto coordinate = [&] {
    const auto near_edge = static_cast<std::int32_t>(kFarthest - random() % 3);
    const std::array choices = {near_edge, -near_edge, static_cast<std::int32_t>(random() % kFarthest)};
    return choices.at(random() % 3);
  };
  return {coordinate(), coordinate(), coordinate()};
}

TEST(GridPlane, FrontIsWhereThePointsRunCounterClockwise) {
  const GridPlane plane = GridPlane::through({0, 0, 5}, {1, 0, 5}, {0, 1, 5});
  EXPECT_EQ(plane.exact.side_of({9, 9, 6}), Side::kFront);
  EXPECT_EQ(plane.exact.side_of({9, 9, 5}), Side::kOn);
  EXPECT_EQ(plane.exact.side_of({9, 9, 4}), Side::kBack);
  EXPECT_EQ(plane.unit, (Plane{{0, 0, 1}, -5}));
}

TEST(GridPlane, OnePlaneRoundsToTheSameBitsHoweverItIsWritten) {
  const GridPlane small = GridPlane::through({7, 0, 0}, {0, 11, 0}, {0, 0, 13});
  const GridPlane large =
      GridPlane::through({7 * 4001, -11 * 4000, 0}, {0, 11 * 9001, -13 * 9000}, {-7 * 70, 0, 13 * 71});
  EXPECT_EQ(small.unit, large.unit);
  EXPECT_TRUE(small.coincides_with(large));
  EXPECT_FALSE(small.coincides_with(GridPlane(PlaneEquation{large.exact.offset + 1, large.exact.normal})));
}

// Three planes are made to meet at a third of a grid point, where 128 bits are enough to know the answer.
TEST(Meeting, IsExactAtTheLimitsOfTheGrid) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const GridPoint thirds = extreme_point(random);
    const auto through_the_point = [&] {
      const GridVector large = triangle_normal(extreme_point(random), extreme_point(random), extreme_point(random));
      const GridVector normal{large.x / 2 + 1, large.y / 2 + static_cast<std::int64_t>(random() % 99),
                              large.z / 2 + trial};
      return PlaneEquation{-wide_dot(normal, thirds.as<std::int64_t>()), normal * 3};
    };
    const std::array planes = {through_the_point(), through_the_point(), through_the_point()};
    const Vec3 line = cross(planes[0].normal.as<double>(), planes[1].normal.as<double>());
    if (dot(line, planes[2].normal.as<double>()) == 0) continue;

    const Meeting meeting(planes[0], planes[1], planes[2]);
    EXPECT_LT(length(meeting.position() * 3 - thirds.as<double>()), 1e-6);
    const PlaneEquation fourth = through_the_point();
    for (const int nudge : {-1, 0, 1})
      ASSERT_EQ(meeting.side_of({fourth.offset + nudge, fourth.normal}), side_of_sign(nudge));
  }
}

TEST(Grid, SpansAnyModelInOver26BitsAndKeepsItInside) {
  std::mt19937_64 random(2);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int trial = 0; trial < 1000; ++trial) {
    const double size = std::pow(10, 20 * unit(random) - 10);
    const Vec3 low = Vec3{unit(random), -unit(random), unit(random)} * (size * std::pow(10, 6 * unit(random)));
    const Box box{low, low + Vec3{size, size * unit(random), 0}};
    const Grid grid(box);
    EXPECT_GT(size / grid.step(), 0.9 * 0x1p26);
    for (const Vec3 corner : {box.min, box.max}) {
      const GridPoint point = grid.snap(corner);
      ASSERT_LT(std::abs(point[dominant_axis(point)]), kGridLimit);
      EXPECT_LE(length(grid.to_world(point.as<double>()) - corner), grid.step());
    }
  }
}

TEST(Grid, RefusesSizesThatFloatsCannotHold) {
  EXPECT_THAT(error_from([] { return Grid({{0, 0, 0}, {1e30, 0, 0}}); }), testing::HasSubstr("1e+30 units across"));
  EXPECT_THAT(error_from([] { return Grid({{-1e308, 0, 0}, {1e308, 0, 0}}); }), testing::HasSubstr("units across"));
}

}  // namespace
}  // namespace partita::test
