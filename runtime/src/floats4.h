// Four floats at once. The runtime has no library, so this is SSE2, which every x86-64 has, or else plain loops.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "partita/runtime/math.h"

#if (defined(__SSE2__) || defined(_M_X64)) && !defined(PARTITA_NO_SIMD)
#include <emmintrin.h>

namespace partita::detail {

// NOLINTBEGIN(portability-simd-intrinsics)
struct Floats4 {
  __m128 lanes;

  static Floats4 all(float value) { return {_mm_set1_ps(value)}; }
  static Floats4 at(const std::array<float, 4>& values) { return {_mm_loadu_ps(values.data())}; }
  static Floats4 of(float a, float b, float c, float d) { return {_mm_setr_ps(a, b, c, d)}; }
  static Floats4 of(Vec3f vector) { return of(vector.x, vector.y, vector.z, 0); }
  [[nodiscard]] float first() const { return _mm_cvtss_f32(lanes); }

  friend Floats4 operator+(Floats4 a, Floats4 b) { return {_mm_add_ps(a.lanes, b.lanes)}; }
  friend Floats4 operator-(Floats4 a, Floats4 b) { return {_mm_sub_ps(a.lanes, b.lanes)}; }
  friend Floats4 operator*(Floats4 a, Floats4 b) { return {_mm_mul_ps(a.lanes, b.lanes)}; }
  friend Floats4 operator/(Floats4 a, Floats4 b) { return {_mm_div_ps(a.lanes, b.lanes)}; }
  /// Both give `b` where either is not a number.
  friend Floats4 lesser(Floats4 a, Floats4 b) { return {_mm_min_ps(a.lanes, b.lanes)}; }
  friend Floats4 greater(Floats4 a, Floats4 b) { return {_mm_max_ps(a.lanes, b.lanes)}; }
  friend std::array<std::int32_t, 4> whole_parts(Floats4 a) {
    return std::bit_cast<std::array<std::int32_t, 4>>(_mm_cvttps_epi32(a.lanes));
  }
  friend Floats4 magnitude(Floats4 a) { return {_mm_andnot_ps(_mm_set1_ps(-0.0F), a.lanes)}; }
  friend std::uint32_t sign_bits(Floats4 a) { return static_cast<std::uint32_t>(_mm_movemask_ps(a.lanes)); }
  /// Not a number in the other lanes.
  friend Floats4 only_where_positive(Floats4 test, Floats4 a) {
    return {_mm_or_ps(a.lanes, _mm_cmpngt_ps(test.lanes, _mm_setzero_ps()))};
  }
  /// Each lane gets the next one's value, and the last the first's.
  friend Floats4 rotated(Floats4 a) { return {_mm_shuffle_ps(a.lanes, a.lanes, 0x39)}; }
  /// In every lane.
  friend Floats4 least(Floats4 a) {
    const __m128 pairs = _mm_min_ps(a.lanes, _mm_shuffle_ps(a.lanes, a.lanes, 0xb1));
    return {_mm_min_ps(pairs, _mm_shuffle_ps(pairs, pairs, 0x4e))};
  }
  friend std::uint32_t bits_not_over(Floats4 a, Floats4 limit) {
    return static_cast<std::uint32_t>(_mm_movemask_ps(_mm_cmple_ps(a.lanes, limit.lanes)));
  }
};

/// Starts to load cache lines that are `step` bytes apart. They need not be valid memory.
inline void fetch_soon(const void* first, std::size_t lines = 1, std::size_t step = 64) {
  for (std::size_t at = 0; at < lines; ++at) _mm_prefetch(static_cast<const char*>(first) + at * step, _MM_HINT_T0);
}
// NOLINTEND(portability-simd-intrinsics)

}  // namespace partita::detail

#else

// The inner name lets one program hold both forms.
namespace partita::detail {
inline namespace scalar {

struct Floats4 {
  std::array<float, 4> lanes;

  template <class Lane>
  static Floats4 each(Lane lane) {
    return {{lane(0U), lane(1U), lane(2U), lane(3U)}};
  }
  static Floats4 all(float value) { return {{value, value, value, value}}; }
  static Floats4 at(const std::array<float, 4>& values) { return {values}; }
  static Floats4 of(float a, float b, float c, float d) { return {{a, b, c, d}}; }
  static Floats4 of(Vec3f vector) { return of(vector.x, vector.y, vector.z, 0); }
  [[nodiscard]] float first() const { return lanes[0]; }
  float operator[](unsigned lane) const { return lanes[lane]; }

  friend Floats4 operator+(Floats4 a, Floats4 b) {
    return each([&](unsigned i) { return a[i] + b[i]; });
  }
  friend Floats4 operator-(Floats4 a, Floats4 b) {
    return each([&](unsigned i) { return a[i] - b[i]; });
  }
  friend Floats4 operator*(Floats4 a, Floats4 b) {
    return each([&](unsigned i) { return a[i] * b[i]; });
  }
  friend Floats4 operator/(Floats4 a, Floats4 b) {
    return each([&](unsigned i) { return a[i] / b[i]; });
  }
  friend Floats4 lesser(Floats4 a, Floats4 b) {
    return each([&](unsigned i) { return a[i] < b[i] ? a[i] : b[i]; });
  }
  friend Floats4 greater(Floats4 a, Floats4 b) {
    return each([&](unsigned i) { return a[i] > b[i] ? a[i] : b[i]; });
  }
  friend std::array<std::int32_t, 4> whole_parts(Floats4 a) {
    const auto whole = [&](unsigned i) { return static_cast<std::int32_t>(a[i]); };
    return {whole(0), whole(1), whole(2), whole(3)};
  }
  friend Floats4 magnitude(Floats4 a) {
    return each([&](unsigned i) { return std::abs(a[i]); });
  }
  friend std::uint32_t sign_bits(Floats4 a) {
    std::uint32_t bits = 0;
    for (unsigned i = 0; i < 4; ++i) bits |= (std::signbit(a[i]) ? 1U : 0U) << i;
    return bits;
  }
  friend Floats4 only_where_positive(Floats4 test, Floats4 a) {
    return each([&](unsigned i) { return test[i] > 0 ? a[i] : std::nanf(""); });
  }
  friend Floats4 rotated(Floats4 a) { return of(a[1], a[2], a[3], a[0]); }
  friend Floats4 least(Floats4 a) { return lesser(lesser(all(a[0]), all(a[1])), lesser(all(a[2]), all(a[3]))); }
  friend std::uint32_t bits_not_over(Floats4 a, Floats4 limit) {
    std::uint32_t bits = 0;
    for (unsigned i = 0; i < 4; ++i) bits |= (a[i] <= limit[i] ? 1U : 0U) << i;
    return bits;
  }
};

inline void fetch_soon(const void* /*first*/, std::size_t /*lines*/ = 1, std::size_t /*step*/ = 64) {}

}  // namespace scalar
}  // namespace partita::detail

#endif
