// The plain loops that stand in for SSE2 on other processors.
#include <gtest/gtest.h>

#define PARTITA_NO_SIMD
#include "../../runtime/src/floats4.h"

namespace partita::test {
namespace {

TEST(ScalarFloats4, GivesWhatTheInstructionsDo) {
  using detail::Floats4;
  const Floats4 values = Floats4::at({0.0F, -0.0F, 2, -3});
  const Floats4 one = Floats4::all(1);
  EXPECT_EQ(sign_bits(values), 0b1010U);
  EXPECT_EQ(sign_bits(magnitude(values)), 0U);
  EXPECT_EQ(bits_not_over(values, Floats4::all(0)), 0b1011U);
  EXPECT_EQ(rotated(values).lanes, Floats4::of(-0.0F, 2, -3, 0).lanes);
  EXPECT_EQ(least(values).lanes, Floats4::all(-3).lanes);
  EXPECT_EQ(lesser(values, one).lanes, (std::array<float, 4>{0, 0, 1, -3}));
  const Floats4 some = only_where_positive(values, values * values - one / (one + one));
  EXPECT_EQ(lesser(some, Floats4::all(9)).lanes, (std::array<float, 4>{9, 9, 3.5F, 9}));
  EXPECT_EQ(whole_parts(greater(some, Floats4::of({1, 2.5F, 0}))), (std::array<std::int32_t, 4>{1, 2, 3, 0}));
}

}  // namespace
}  // namespace partita::test
