// Separating axes for pairs of triangles, a pair to a lane. Any vector will do for an axis, so only the rounding of the
// projections has to be bounded.
#include "csg/contacts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "csg/separate.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace partita::csg::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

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

/// A bit for each pair that is apart.
std::uint32_t find_apart(const std::array<Vectors, 6>& corners) {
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
  auto apart = hn::Or(are_apart_along(normals[0], corners, reach), are_apart_along(normals[1], corners, reach));
  // Across each edge within its plane, and then across each two edges.
  for (std::size_t i = 0; i < 15 && !hn::AllTrue(Tag(), apart); ++i) {
    Vectors way;
    set_cross(edges[i < 6 ? i : i % 3], i < 6 ? normals[i / 3] : edges[i / 3 + 1], way);
    apart = hn::Or(apart, are_apart_along(way, corners, reach));
  }
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(Tag(), apart, bits.data());
  return static_cast<std::uint32_t>(bits[0] | bits[1] << 8);
}

void drop_pairs_apart(const Soup& soup, std::vector<BoxIndex::Pair>& pairs) {
  alignas(64) std::array<std::array<std::array<std::int32_t, kBatch>, 3>, 6> points{};
  std::array<Vectors, 6> corners{};
  std::size_t kept = 0;
  for (std::size_t first = 0; first < pairs.size(); first += hn::Lanes(Tag())) {
    const std::size_t count = std::min(hn::Lanes(Tag()), pairs.size() - first);
    for (std::size_t lane = 0; lane < count; ++lane) {
      for (std::size_t i = 0; i < 6; ++i) {
        const GridPoint& point = soup.points[soup.triangles[pairs[first + lane][i / 3]][i % 3]];
        points[i][0][lane] = point.x;
        points[i][1][lane] = point.y;
        points[i][2][lane] = point.z;
      }
    }
    const hn::RebindToSigned<Tag> ints;
    for (std::size_t i = 3; i < 18; ++i) {
      const auto offset = hn::Load(ints, points[i / 3][i % 3].data()) - hn::Load(ints, points[0][i % 3].data());
      corners[i / 3].set(i % 3, hn::ConvertTo(Tag(), offset));
    }
    const std::uint32_t apart = find_apart(corners);
    for (std::size_t lane = 0; lane < count; ++lane) {
      pairs[kept] = pairs[first + lane];
      kept += ~apart >> lane & 1;
    }
  }
  pairs.resize(kept);
}

}  // namespace partita::csg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita::csg {

HWY_EXPORT(drop_pairs_apart);

void drop_apart(const Soup& soup, std::vector<BoxIndex::Pair>& pairs) {
  HWY_DYNAMIC_DISPATCH(drop_pairs_apart)(soup, pairs);
}

}  // namespace partita::csg
#endif
