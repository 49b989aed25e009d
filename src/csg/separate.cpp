// Fixed slants, one to a lane, part nine pairs in ten. The rest try their own axes, a pair to a lane. Any vector will
// do for an axis, so only the rounding of the projections has to be bounded.
#include "csg/separate.h"

#include <bit>

#include "base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "csg/separate.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "base/mask_bits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace partita::csg::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Heights = Separator::Heights;

/// Their x, y and z. The sizes of the three add up to at most 4.
alignas(64) constexpr std::array<std::array<std::int32_t, 16>, 3> kSlants = {{
    {1, 1, 1, 1, 0, 0, 1, 1, 1, -1, 2, 2, 0, 0, 1, -1},
    {1, -1, 0, 0, 1, 1, 1, 1, -1, 1, 1, -1, 2, 2, 0, 0},
    {0, 0, 1, -1, 1, -1, 1, -1, 1, 1, 0, 0, 1, -1, 2, 2},
}};

void measure_heights(std::span<const GridPoint> points, Heights* heights) {
  static_assert(4 * kGridLimit >> 13 == 1 << 15);
  const hn::CappedTag<std::int32_t, 16> tag;
  const hn::Rebind<std::int16_t, decltype(tag)> narrow;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t lane = 0; lane < 16; lane += hn::Lanes(tag)) {
      const auto part = [&](std::size_t axis, std::int32_t at)
                            HWY_ATTR { return hn::Load(tag, &kSlants[axis][lane]) * hn::Set(tag, at); };
      const auto height = part(0, points[i].x) + part(1, points[i].y) + part(2, points[i].z);
      hn::Store(hn::DemoteTo(narrow, hn::ShiftRight<13>(height)), narrow, &heights[i].along[lane]);
    }
  }
}

void drop_apart_on_a_slant(const Triple* triangles, const Heights* heights, std::vector<BoxIndex::Pair>& pairs) {
  const hn::CappedTag<std::int16_t, 16> tag;
  BoxIndex::Pair* kept = pairs.data();
  for (const BoxIndex::Pair pair : pairs) {
    auto apart = hn::FirstN(tag, 0);
    for (std::size_t lane = 0; lane < 16; lane += hn::Lanes(tag)) {
      const auto at = [&](std::size_t i)
                          HWY_ATTR { return hn::Load(tag, &heights[triangles[pair[i / 3]][i % 3]].along[lane]); };
      const auto low = hn::Max(hn::Min(hn::Min(at(0), at(1)), at(2)), hn::Min(hn::Min(at(3), at(4)), at(5)));
      const auto high = hn::Min(hn::Max(hn::Max(at(0), at(1)), at(2)), hn::Max(hn::Max(at(3), at(4)), at(5)));
      apart = hn::Or(apart, low > high);
    }
    *kept = pair;
    kept += hn::AllFalse(tag, apart) ? 1 : 0;
  }
  pairs.resize(static_cast<std::size_t>(kept - pairs.data()));
}

constexpr std::size_t kBatch = 16;
using Tag = hn::CappedTag<float, kBatch>;
using Floats = hn::Vec<Tag>;

/// A vector for each pair.
struct alignas(64) Vectors {
  std::array<std::array<float, kBatch>, 3> axes;

  [[nodiscard]] HWY_INLINE Floats along(std::size_t axis) const { return hn::Load(Tag(), axes[axis].data()); }
  HWY_INLINE void set(std::size_t axis, Floats values) { hn::Store(values, Tag(), axes[axis].data()); }
};

HWY_INLINE void set_cross(const Vectors& a, const Vectors& b, Vectors& product) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t u = (axis + 1) % 3;
    const std::size_t v = (axis + 2) % 3;
    product.set(axis, a.along(u) * b.along(v) - a.along(v) * b.along(u));
  }
}

/// The corners are from the first, which is left out; `reach` is their greatest size along each axis.
HWY_INLINE auto are_apart_along(const Vectors& way, const std::array<Vectors, 6>& corners, const Vectors& reach) {
  const Floats x = way.along(0);
  const Floats y = way.along(1);
  const Floats z = way.along(2);
  const auto height = [&](std::size_t i) HWY_ATTR {
    return corners[i].along(0) * x + corners[i].along(1) * y + corners[i].along(2) * z;
  };
  const Floats a1 = height(1);
  const Floats a2 = height(2);
  const Floats b0 = height(3);
  const Floats b1 = height(4);
  const Floats b2 = height(5);
  const Floats zero = hn::Zero(Tag());
  const Floats gap = hn::Max(hn::Min(hn::Min(b0, b1), b2) - hn::Max(hn::Max(a1, a2), zero),
                             hn::Min(hn::Min(a1, a2), zero) - hn::Max(hn::Max(b0, b1), b2));
  const Floats size = reach.along(0) * hn::Abs(x) + reach.along(1) * hn::Abs(y) + reach.along(2) * hn::Abs(z);
  return gap > size * hn::Set(Tag(), 0x1.4p-21F);
}

/// The axis that parts the last of a batch is tried sooner for the next, whose pairs are much the same.
using AxisOrder = std::array<std::uint8_t, 17>;

/// A bit for each pair that is apart.
std::uint32_t find_apart(const std::array<Vectors, 6>& corners, std::size_t count, AxisOrder& order) {
  Vectors reach;
  std::array<Vectors, 6> edges;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Floats most = hn::Zero(Tag());
    for (std::size_t i = 0; i < 6; ++i) {
      most = hn::Max(most, hn::Abs(corners[i].along(axis)));
      edges[i].set(axis, corners[i % 3 == 2 ? i - 2 : i + 1].along(axis) - corners[i].along(axis));
    }
    reach.set(axis, most);
  }
  std::array<Vectors, 2> normals;
  set_cross(edges[0], edges[1], normals[0]);
  set_cross(edges[3], edges[4], normals[1]);
  auto apart = hn::Not(hn::FirstN(Tag(), count));
  for (std::size_t turn = 0; turn < order.size(); ++turn) {
    // Across each edge within its plane, across each two edges, or along a normal.
    const std::size_t i = order[turn];
    Vectors across;
    if (i < 15) set_cross(edges[i < 6 ? i : i % 3], i < 6 ? normals[i / 3] : edges[i / 3 + 1], across);
    apart = hn::Or(apart, are_apart_along(i < 15 ? across : normals[i - 15], corners, reach));
    if (!hn::AllTrue(Tag(), apart)) continue;
    std::swap(order[turn], order[turn / 2]);
    break;
  }
  return partita::HWY_NAMESPACE::bits_of_mask(Tag(), apart);
}

/// One triangle of each pair in a batch.
struct alignas(64) TriangleLanes {
  void set(const Soup& soup, std::size_t lane, std::uint32_t triangle) {
    for (std::size_t i = 0; i < 3; ++i) points[i][lane] = soup.points[soup.triangles[triangle][i]];
    held[lane] = ~triangle;
  }

  void set_all(const Soup& soup, std::uint32_t triangle) {
    for (std::size_t i = 0; i < 3; ++i) points[i].fill(soup.points[soup.triangles[triangle][i]]);
  }

  std::array<std::array<GridPoint, kBatch>, 3> points{};
  /// The complement of the last that was set in each lane.
  std::array<std::uint32_t, kBatch> held{};
};

/// Returns how many it took. A long triangle comes with a whole group of small ones, and so does the next.
std::size_t load_batch(const Soup& soup, std::span<const BoxIndex::Pair> pairs, std::array<TriangleLanes, 2>& sides) {
  const std::size_t most = std::min(kBatch, pairs.size());
  std::size_t count = 0;
  while (count < most && pairs[count][1] == pairs[0][1]) ++count;
  if (count >= kBatch / 2) {
    sides[1].set_all(soup, pairs[0][1]);
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (sides[0].held[lane] != ~pairs[lane][0]) sides[0].set(soup, lane, pairs[lane][0]);
    }
    return count;
  }
  for (std::size_t lane = 0; lane < most; ++lane) {
    sides[0].set(soup, lane, pairs[lane][0]);
    sides[1].set(soup, lane, pairs[lane][1]);
  }
  return most;
}

void drop_apart_on_own_axes(const Soup& soup, std::vector<BoxIndex::Pair>& pairs) {
  const hn::RebindToSigned<Tag> ints;
  std::array<TriangleLanes, 2> sides;
  std::array<Vectors, 6> corners{};
  AxisOrder order{16, 3, 4, 5, 15, 0, 1, 2, 6, 7, 8, 9, 10, 11, 12, 13, 14};
  std::size_t kept = 0;
  for (std::size_t first = 0, count = 0; first < pairs.size(); first += count) {
    count = load_batch(soup, std::span(pairs).subspan(first), sides);
    std::uint32_t apart = 0;
    for (std::size_t lane = 0; lane < count; lane += hn::Lanes(Tag())) {
      hn::Vec<decltype(ints)> x0, y0, z0, x, y, z;  // NOLINT(readability-isolate-declaration)
      hn::LoadInterleaved3(ints, &sides[0].points[0][lane].x, x0, y0, z0);
      for (std::size_t i = 1; i < 6; ++i) {
        hn::LoadInterleaved3(ints, &sides[i / 3].points[i % 3][lane].x, x, y, z);
        corners[i].set(0, hn::ConvertTo(Tag(), x - x0));
        corners[i].set(1, hn::ConvertTo(Tag(), y - y0));
        corners[i].set(2, hn::ConvertTo(Tag(), z - z0));
      }
      apart |= find_apart(corners, count - lane, order) << lane;
    }
    for (std::uint32_t near = ~apart & ((1U << count) - 1); near != 0; near &= near - 1)
      pairs[kept++] = pairs[first + static_cast<std::size_t>(std::countr_zero(near))];
  }
  pairs.resize(kept);
}

}  // namespace partita::csg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita::csg {

HWY_EXPORT(measure_heights);
HWY_EXPORT(drop_apart_on_a_slant);
HWY_EXPORT(drop_apart_on_own_axes);

Separator::Separator(const Soup& soup) : soup_(soup), heights_(soup.points.size()) {
  parallel_blocks(soup.points.size(), 16384, [&](std::size_t begin, std::size_t end) {
    HWY_DYNAMIC_DISPATCH(measure_heights)(std::span(soup.points).subspan(begin, end - begin), &heights_[begin]);
  });
}

void Separator::drop_apart(std::vector<BoxIndex::Pair>& pairs) const {
  HWY_DYNAMIC_DISPATCH(drop_apart_on_a_slant)(soup_.triangles.data(), heights_.data(), pairs);
  HWY_DYNAMIC_DISPATCH(drop_apart_on_own_axes)(soup_, pairs);
}

}  // namespace partita::csg
#endif
