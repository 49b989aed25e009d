// Pairs of triangles that are made to touch, or to be apart.
#include "csg/separate.h"

#include <gtest/gtest.h>

#include <random>

#include "support/simd_targets.h"

namespace partita::test {
namespace {

/// The second of each pair has a corner `lift` over the middle of the first, and the others higher.
csg::Soup resting_pairs(std::int32_t size, std::int32_t lift, std::vector<BoxIndex::Pair>& pairs) {
  std::mt19937 random(static_cast<unsigned>(size));
  const auto within = [&](std::int32_t reach) {
    const auto any = [&] {
      return static_cast<std::int32_t>(random() % (2U * static_cast<unsigned>(reach) + 1)) - reach;
    };
    return GridPoint{any(), any(), any()};
  };
  csg::Soup soup{Grid(Box{{0, 0, 0}, {1, 1, 1}})};
  while (pairs.size() < 500) {
    const GridPoint middle = within(kGridLimit - 1 - 3 * size - lift);
    const GridPoint a = within(size);
    const GridPoint b = within(size);
    const Vec3 normal = cross(a.as<double>(), b.as<double>());
    if (length(normal) < 0.1 * size * size) continue;
    const auto over = [&](double height) { return middle + round_to_integers(normalized(normal) * height); };
    const auto first = static_cast<std::uint32_t>(soup.points.size());
    soup.points.insert(soup.points.end(), {middle + a, middle + b, middle - a - b, over(lift), over(lift + size) + a,
                                           over(lift + size) + b});
    soup.triangles.insert(soup.triangles.end(), {{first, first + 1, first + 2}, {first + 3, first + 4, first + 5}});
    pairs.push_back({first / 3, first / 3 + 1});
  }
  return soup;
}

TEST(Separator, KeepsAllThatTouchAndDropsThoseWellApart) {
  for_each_simd_target([](const char* target) {
    for (const std::int32_t size : {16, 1 << 12, 1 << 14, 1 << 23}) {
      for (const std::int32_t lift : {0, size / 4}) {
        std::vector<BoxIndex::Pair> pairs;
        const csg::Soup soup = resting_pairs(size, lift, pairs);
        const std::size_t count = pairs.size();
        csg::Separator(soup).drop_apart(pairs);
        EXPECT_EQ(pairs.size(), lift == 0 ? count : 0) << target << ", size " << size;
      }
    }
  });
}

}  // namespace
}  // namespace partita::test
