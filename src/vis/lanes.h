// A fixed number of floats, whatever the width of the machine's vectors. lanes-inl.h has the arithmetic.
#pragma once

#include <array>
#include <cstddef>

namespace partita {

template <std::size_t kCount>
struct alignas(4 * kCount < 64 ? 4 * kCount : 64) Lanes {
  std::array<float, kCount> values;

  float& operator[](std::size_t lane) { return values[lane]; }
  float operator[](std::size_t lane) const { return values[lane]; }
};

using Lanes8 = Lanes<8>;

}  // namespace partita
