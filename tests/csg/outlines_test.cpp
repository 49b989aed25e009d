#include "partita/outlines.h"

#include <gtest/gtest.h>

#include "partita/error.h"
#include "support/solids.h"

namespace partita::test {
namespace {

int winding_of(const Outlines& outlines, Vec2 point) {
  int sum = 0;
  for (const std::vector<Vec2>& loop : outlines) {
    for (std::size_t i = 0; i < loop.size(); ++i) {
      const Vec2 a = loop[i] - point;
      const Vec2 b = loop[(i + 1) % loop.size()] - point;
      if ((a.y > 0) != (b.y > 0) && (cross(a, b) > 0) == (b.y > 0)) sum += b.y > 0 ? 1 : -1;
    }
  }
  return sum;
}

TEST(Outlines, SquaresKeepTheirOwnNumbersAndOnlyTheirCorners) {
  const Outlines a = {{{0, 0}, {0.3, 0}, {0.3, 0.3}, {0, 0.3}}};
  const Outlines b = {{{0.1, 0}, {0.7, 0}, {0.7, 0.3}, {0.1, 0.3}}};
  EXPECT_EQ(combine(Operation::kUnion, std::array{a, b}), (Outlines{{{0, 0}, {0.7, 0}, {0.7, 0.3}, {0, 0.3}}}));
  EXPECT_EQ(combine(Operation::kDifference, std::array{a, b}), (Outlines{{{0, 0}, {0.1, 0}, {0.1, 0.3}, {0, 0.3}}}));
  EXPECT_EQ(combine(Operation::kDifference, std::array{a, a}), Outlines{});
  EXPECT_EQ(combine(Operation::kUnion, std::array{Outlines{}}), Outlines{});
  EXPECT_THROW(static_cast<void>(combine(Operation::kUnion, std::array{Outlines{{{0, 0}, {0, 1}, {1, 0}}}})), Error);
}

TEST(Outlines, ScribblesOnAGridAgreeWithCountingCrossings) {
  for (unsigned seed = 0; seed < 20 * rounds_of_seeds(); ++seed) {
    std::mt19937 random(seed);
    std::array<Outlines, 2> operands;
    for (Outlines& operand : operands) {
      std::vector<Vec2>& loop = operand.emplace_back(3 + 2 * (seed % 20));
      for (Vec2& corner : loop) corner = {static_cast<double>(random() % 9), static_cast<double>(random() % 9)};
      if (area_of(operand) < 0) std::ranges::reverse(loop);
    }
    const Outlines result = combine(Operation::kDifference, operands);
    for (int i = 0; i < 100; ++i) {
      const Vec3 at = random_point(random, 4);
      const Vec2 point{at.x + 4, at.y + 4};
      ASSERT_EQ(winding_of(result, point), winding_of(operands[0], point) > 0 && winding_of(operands[1], point) <= 0)
          << seed;
    }
    const Solid prism = Solid::extrusion(result, 1);
    ASSERT_EQ(faults_of(prism.mesh()), 0U) << seed;
    ASSERT_NEAR(prism.volume(), area_of(result), 1e-5) << seed;
  }
}

TEST(Sections, ATubeGivesARingAndACubeAHexagon) {
  const Solid tube = Solid::cylinder(2, 3, 4) - Solid::cylinder(1, 3, 4);
  EXPECT_EQ(section(tube, {.origin = {0, 0, 1}}).size(), 2U);
  EXPECT_EQ(area_of(section(tube)), 6);
  EXPECT_EQ(section(tube, {.origin = {0, 0, 3}}), Outlines{});
  EXPECT_EQ(section(tube, {.origin = {0, 0, -1e20}}), Outlines{});
  const Outlines hexagon =
      section(Solid::box({-1, -1, -1}, {1, 1, 1}), {{}, normalized(Vec3{1, -1, 0}), normalized(Vec3{1, 1, -2})});
  ASSERT_EQ(hexagon.size(), 1U);
  EXPECT_EQ(hexagon[0].size(), 6U);
  EXPECT_NEAR(area_of(hexagon), 3 * std::sqrt(3.0), 1e-6);
}

}  // namespace
}  // namespace partita::test
