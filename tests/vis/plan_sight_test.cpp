#include "vis/plan_sight.h"

#include <gtest/gtest.h>

#include "base/hash.h"
#include "base/parallel.h"
#include "partita/error.h"
#include "support/files.h"

namespace partita {
namespace {

BitRows plan_sight_of(const std::vector<PlanLine>& lines, std::uint32_t rooms) {
  return sight_between_rooms(make_floor_plan(lines, rooms).value(), rooms, ~std::uint64_t{0}).seen;
}

/// Squares of one unit, so that corners line up everywhere. Some join their neighbour's room, and some have walls.
std::vector<PlanLine> chequered_plan(std::uint32_t size, Random& random) {
  std::vector<std::uint32_t> rooms(size * size);
  for (std::uint32_t i = 0; i < rooms.size(); ++i) rooms[i] = i > 0 && random.below(4) == 0 ? rooms[i - 1] : i;
  const auto room = [&](std::uint32_t x, std::uint32_t y) {
    return x < size && y < size ? rooms[y * size + x] : PlanLine::kNoRoom;
  };
  std::vector<PlanLine> lines;
  for (std::uint32_t y = 0; y <= size; ++y) {
    for (std::uint32_t x = 0; x <= size; ++x) {
      const Vec2 at{1.0 * x, 1.0 * y};
      if (x < size) lines.push_back({at, at + Vec2{1, 0}, room(x, y), room(x, y - 1), random.below(4) == 0});
      if (y < size) lines.push_back({at, at + Vec2{0, 1}, room(x - 1, y), room(x, y), random.below(4) == 0});
    }
  }
  return lines;
}

/// Joins the rooms between each two walls along one line.
void mark_sight_along(const std::vector<PlanLine>& lines, Vec2 from, Vec2 way, BitRows& seen) {
  const auto turn = [](Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; };
  std::vector<std::tuple<double, std::uint32_t, bool>> hits;
  for (const PlanLine& line : lines) {
    if ((turn(way, line.from - from) > 0) == (turn(way, line.to - from) > 0)) continue;
    const double slope = turn(way, line.to - line.from);
    // A wall comes before any line that it overlaps.
    const double distance = turn(line.from - from, line.to - line.from) / slope - (line.is_wall ? 1e-11 : 0);
    hits.emplace_back(distance, slope > 0 ? line.right_room : line.left_room, line.is_wall);
  }
  std::ranges::sort(hits);
  std::vector<std::uint32_t> passed;
  for (const auto& [distance, room, is_wall] : hits) {
    if (is_wall) passed.clear();
    if (room == PlanLine::kNoRoom) continue;
    passed.push_back(room);
    for (const std::uint32_t other : passed) {
      seen.set(room, other);
      seen.set(other, room);
    }
  }
}

TEST(PlanSight, IsExactlyThatOfEveryLineOnAChequeredPlan) {
  constexpr std::uint32_t kSize = 5;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const std::vector<PlanLine> lines = chequered_plan(kSize, random);
    // One line between each two of the slopes that join corners, passing just beside each corner.
    BitRows expected(kSize * kSize, kSize * kSize);
    for (int across = -5; across <= 5; ++across) {
      for (int up = 0; up <= 5; ++up) {
        if (std::gcd(across, up) != 1) continue;
        const Vec2 way{across + 0.001 * up, up - 0.001 * across};
        for (const PlanLine& line : lines) mark_sight_along(lines, line.to + Vec2{-way.y, way.x} * 1e-7, way, expected);
      }
    }
    const BitRows seen = plan_sight_of(lines, kSize * kSize);
    for (std::uint32_t a = 0; a < kSize * kSize; ++a) {
      for (std::uint32_t b = 0; b < a; ++b)
        ASSERT_EQ(seen.has(a, b), expected.has(a, b)) << seed << ' ' << a << ' ' << b;
    }
  }
}

TEST(PlanSight, HidesNothingAmongLinesThatCrossOverlapAndCloseNoRoom) {
  // In the first three, lines that overlap also cross others.
  for (const std::uint32_t seed : {102, 527, 1046, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13}) {
    Random random(seed);
    const auto point = [&](std::uint32_t steps) {
      return Vec2{9.0 * random.below(steps) / steps, 9.0 * random.below(steps) / steps};
    };
    std::vector<PlanLine> lines(30);
    for (PlanLine& line : lines) line = {point(9), point(9), random.below(60), random.below(60), random.below(2) == 0};
    BitRows sampled(60, 60);
    for (int i = 0; i < 100; ++i) mark_sight_along(lines, point(99991), point(99991) - Vec2{4.5, 4.5}, sampled);
    const BitRows seen = plan_sight_of(lines, 60);
    for (std::uint32_t room = 0; room < 60; ++room) ASSERT_EQ(sampled[room][0] & ~seen[room][0], 0U) << seed;
  }
}

TEST(PlanSight, ARoomThatBordersOnlyItselfSeesWhatItsSurroundingsSee) {
  std::vector<PlanLine> lines;
  const auto add_square = [&](Vec2 at, double size, std::uint32_t inside, std::uint32_t outside) {
    const std::array corners{at, at + Vec2{size, 0}, at + Vec2{size, size}, at + Vec2{0, size}};
    for (std::size_t i = 0; i < 4; ++i) lines.push_back({corners[i], corners[(i + 1) % 4], inside, outside});
  };
  add_square({0, 0}, 10, 0, PlanLine::kNoRoom);
  add_square({1, 1}, 2, 1, 1);
  add_square({6, 6}, 2, 2, 0);
  add_square({20, 0}, 10, 3, PlanLine::kNoRoom);
  EXPECT_EQ(plan_sight_of(lines, 4)[1][0] & 15, 0b0111U);
}

TEST(PlanSight, WithTooLittleWorkMissesNoSightAndStillHidesSome) {
  constexpr std::uint32_t kRooms = 30 * 30;
  int partly_exact = 0;
  for (std::uint32_t seed = 0; seed < (test::kIsOptimised ? 12U : 3U); ++seed) {
    // A maze, with open ground in one corner.
    Random random(seed);
    std::vector<PlanLine> lines = chequered_plan(30, random);
    for (PlanLine& line : lines) line.is_wall = random.below(100) < (std::max(line.to.x, line.to.y) < 16 ? 3U : 45U);
    const auto sight_with = [&](std::uint64_t work, unsigned threads) {
      return with_threads({.threads = threads},
                          [&] { return sight_between_rooms(make_floor_plan(lines, kRooms).value(), kRooms, work); });
    };
    const BitRows exact = plan_sight_of(lines, kRooms);
    const PlanSight rough = sight_with(60'000, 1);
    const PlanSight again = sight_with(60'000, 0);
    const PlanSight roughest = sight_with(0, 0);
    ASSERT_FALSE(rough.is_exact) << seed;
    bool hides_more = false;
    for (std::uint32_t a = 0; a < kRooms; ++a) {
      ASSERT_TRUE(std::ranges::equal(rough.seen[a], again.seen[a])) << seed;
      for (std::size_t word = 0; word < exact[a].size(); ++word)
        ASSERT_EQ(exact[a][word] & ~(rough.seen[a][word] & roughest.seen[a][word]), 0U) << seed << ' ' << a;
      hides_more |= count_bits(rough.seen[a]) < count_bits(roughest.seen[a]);
    }
    partly_exact += hides_more ? 1 : 0;
  }
  EXPECT_GE(partly_exact, test::kIsOptimised ? 9 : 1);
}

TEST(PlanSight, CanBeCancelled) {
  Random random(1);
  const Context impatient{.on_progress = [](std::string_view /*stage*/, double /*done*/) { return false; }};
  EXPECT_THROW(static_cast<void>(sight_between_rooms(make_floor_plan(chequered_plan(4, random), 16).value(), 16,
                                                     1U << 30, impatient)),
               Cancelled);
}

TEST(PlanSight, GivesUpOnLinesThatAllCross) {
  std::vector<PlanLine> lines;
  for (int i = 1; i < 160; ++i) {
    lines.push_back({{0, 1.0 * i}, {160, 1.0 * i}, 0, 0});
    lines.push_back({{1.0 * i, 0}, {1.0 * i, 160}, 0, 0});
  }
  EXPECT_FALSE(make_floor_plan(lines, 1).has_value());
}

}  // namespace
}  // namespace partita
