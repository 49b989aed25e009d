// Numbers in binary files.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace partita {

static_assert(std::endian::native == std::endian::little, "binary files are read and written as they lie in memory");

template <class T>
T load(const void* at, bool big_endian = false) {
  std::array<char, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), at, sizeof(T));
  if (big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

}  // namespace partita
