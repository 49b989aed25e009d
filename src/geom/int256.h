// The wide integers behind exact predicates.
#pragma once

#include <cstdint>

namespace partita {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

constexpr int sign_of(Int128 value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }

/// Two's complement. Callers keep results in range; nothing checks for overflow.
class Int256 {
 public:
  constexpr Int256() = default;

  static constexpr Int256 product(Int128 a, Int128 b) {
    return Int256(static_cast<Uint128>(a), a < 0 ? ~Uint128{0} : 0) * b;
  }

  friend constexpr Int256 operator+(Int256 a, Int256 b) {
    const Uint128 low = a.low_ + b.low_;
    return {low, a.high_ + b.high_ + (low < a.low_ ? 1 : 0)};
  }

  friend constexpr Int256 operator-(Int256 a) { return Int256(~a.low_, ~a.high_) + Int256(1, 0); }

  friend constexpr Int256 operator*(Int256 a, Int128 b) {
    const auto b_low = static_cast<Uint128>(b);
    Int256 result = unsigned_product(a.low_, b_low);
    result.high_ += a.high_ * b_low - (b < 0 ? a.low_ : 0);
    return result;
  }

  [[nodiscard]] constexpr int sign() const {
    if (static_cast<Int128>(high_) < 0) return -1;
    return (low_ | high_) != 0 ? 1 : 0;
  }

  /// Within two units in the last place.
  [[nodiscard]] constexpr double to_double() const {
    const Int256 size = sign() < 0 ? -*this : *this;
    return sign() * (static_cast<double>(size.high_) * 0x1p128 + static_cast<double>(size.low_));
  }

 private:
  constexpr Int256(Uint128 low, Uint128 high) : low_(low), high_(high) {}

  static constexpr Int256 unsigned_product(Uint128 a, Uint128 b) {
    const auto low = [](Uint128 value) { return Uint128{static_cast<std::uint64_t>(value)}; };
    const Uint128 low_low = low(a) * low(b);
    const Uint128 first_middle = (a >> 64) * low(b) + (low_low >> 64);
    const Uint128 second_middle = low(a) * (b >> 64) + low(first_middle);
    return {(second_middle << 64) | low(low_low), (a >> 64) * (b >> 64) + (first_middle >> 64) + (second_middle >> 64)};
  }

  Uint128 low_ = 0;
  Uint128 high_ = 0;
};

}  // namespace partita
