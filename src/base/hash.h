// Hashing and sampling that give the same numbers on every system.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace partita {

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// For a small value with no padding.
template <class Value>
std::uint64_t hash_bytes(const Value& value) {
  std::array<std::uint64_t, (sizeof value + 7) / 8> words{};
  std::memcpy(words.data(), &value, sizeof value);
  std::uint64_t hash = 0;
  for (const std::uint64_t word : words) hash = mix_bits(hash + word);
  return hash;
}

class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : state_(mix_bits(seed)) {}

  /// From 0 to `count` - 1.
  constexpr std::uint32_t below(std::uint32_t count) {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return static_cast<std::uint32_t>(((state_ >> 32) * count) >> 32);
  }

 private:
  std::uint64_t state_;
};

}  // namespace partita
