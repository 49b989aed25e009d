// Arithmetic on `Lanes`, compiled once for each instruction set. Nothing is fused, so every one gives the same bits.
#if defined(PARTITA_VIS_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PARTITA_VIS_LANES_INL_H
#undef PARTITA_VIS_LANES_INL_H
#else
#define PARTITA_VIS_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>

#include "base/mask_bits-inl.h"
#include "vis/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Tag, std::size_t kCount>
HWY_INLINE auto vector_at(Tag tag, const Lanes<kCount>& lanes, std::size_t first) {
  return hn::Load(tag, lanes.values.data() + first);
}
template <class Tag>
HWY_INLINE auto vector_at(Tag tag, float value, std::size_t /*first*/) {
  return hn::Set(tag, value);
}

/// `b` is as many lanes, or one float for them all.
template <std::size_t kCount, class B, class Operation>
HWY_INLINE Lanes<kCount> each_lane(const Lanes<kCount>& a, const B& b, Operation operation) {
  const hn::CappedTag<float, kCount> tag;
  Lanes<kCount> result;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::size_t i = 0; i < kCount; i += hn::Lanes(tag)) {
    hn::Store(operation(vector_at(tag, a, i), vector_at(tag, b, i)), tag, result.values.data() + i);
  }
  return result;
}

template <std::size_t kCount, class B>
HWY_INLINE Lanes<kCount> operator+(const Lanes<kCount>& a, const B& b) {
  return each_lane(a, b, [](auto x, auto y) HWY_ATTR { return hn::Add(x, y); });
}
template <std::size_t kCount, class B>
HWY_INLINE Lanes<kCount> operator-(const Lanes<kCount>& a, const B& b) {
  return each_lane(a, b, [](auto x, auto y) HWY_ATTR { return hn::Sub(x, y); });
}
template <std::size_t kCount, class B>
HWY_INLINE Lanes<kCount> operator*(const Lanes<kCount>& a, const B& b) {
  return each_lane(a, b, [](auto x, auto y) HWY_ATTR { return hn::Mul(x, y); });
}
template <std::size_t kCount, class B>
HWY_INLINE Lanes<kCount> operator/(const Lanes<kCount>& a, const B& b) {
  return each_lane(a, b, [](auto x, auto y) HWY_ATTR { return hn::Div(x, y); });
}
template <std::size_t kCount, class B>
HWY_INLINE Lanes<kCount> lesser(const Lanes<kCount>& a, const B& b) {
  return each_lane(a, b, [](auto x, auto y) HWY_ATTR { return hn::Min(x, y); });
}
template <std::size_t kCount, class B>
HWY_INLINE Lanes<kCount> greater(const Lanes<kCount>& a, const B& b) {
  return each_lane(a, b, [](auto x, auto y) HWY_ATTR { return hn::Max(x, y); });
}
template <std::size_t kCount>
HWY_INLINE Lanes<kCount> magnitude(const Lanes<kCount>& a) {
  return each_lane(a, 0.0F, [](auto x, auto /*y*/) HWY_ATTR { return hn::Abs(x); });
}

HWY_INLINE Lanes8 square_root(const Lanes8& a) {
  return each_lane(a, 0.0F, [](auto x, auto /*y*/) HWY_ATTR { return hn::Sqrt(x); });
}

template <std::size_t kCount>
HWY_INLINE Lanes<kCount> all_lanes(float value) {
  return each_lane(Lanes<kCount>{}, value, [](auto /*x*/, auto y) HWY_ATTR { return y; });
}

/// `yes` where `a` is over `limit`, and else `no`.
template <std::size_t kCount, class Yes, class No>
HWY_INLINE Lanes<kCount> where_over(const Lanes<kCount>& a, float limit, const Yes& yes, const No& no) {
  const hn::CappedTag<float, kCount> tag;
  Lanes<kCount> result;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::size_t i = 0; i < kCount; i += hn::Lanes(tag)) {
    const auto is_over = hn::Gt(vector_at(tag, a, i), hn::Set(tag, limit));
    hn::Store(hn::IfThenElse(is_over, vector_at(tag, yes, i), vector_at(tag, no, i)), tag, result.values.data() + i);
  }
  return result;
}

/// A bit for each lane where `a` is over `b`.
template <std::size_t kCount, class B>
HWY_INLINE std::uint32_t bits_over(const Lanes<kCount>& a, const B& b) {
  const hn::CappedTag<float, std::min<std::size_t>(kCount, 16)> tag;
  std::uint32_t result = 0;
  for (std::size_t i = 0; i < kCount; i += hn::Lanes(tag)) {
    result |= bits_of_mask(tag, hn::Gt(vector_at(tag, a, i), vector_at(tag, b, i))) << i;
  }
  return result;
}

template <std::size_t kCount>
HWY_INLINE std::uint32_t bits_not_over(const Lanes<kCount>& a, float b) {
  return ~bits_over(a, b) & (~0U >> (32 - kCount));
}

/// Lane k of the result is lane `from[k]` of `a`.
HWY_INLINE Lanes8 picked(const Lanes8& a, const std::array<std::int32_t, 8>& from) {
  Lanes8 result;  // NOLINT(cppcoreguidelines-pro-type-member-init)
#if HWY_TARGET <= HWY_AVX2 && HWY_ARCH_X86
  const hn::CappedTag<float, 8> tag;
  hn::Store(hn::TableLookupLanes(vector_at(tag, a, 0), hn::SetTableIndices(tag, from.data())), tag,
            result.values.data());
#else
  for (std::size_t i = 0; i < 8; ++i) result[i] = a[static_cast<std::size_t>(from[i])];
#endif
  return result;
}

/// Points or directions, one to a lane.
template <std::size_t kCount>
struct LaneVectors {
  Lanes<kCount> x, y, z;

  template <class Vector>
  [[nodiscard]] HWY_INLINE Lanes<kCount> dot(const Vector& other) const {
    return x * other.x + y * other.y + z * other.z;
  }
};

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
