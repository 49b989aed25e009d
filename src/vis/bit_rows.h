// A table of flags, a bit each.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

namespace partita {

inline bool has_bit(const std::uint64_t* row, std::size_t bit) { return (row[bit / 64] >> bit % 64 & 1) != 0; }
inline void set_bit(std::uint64_t* row, std::size_t bit) { row[bit / 64] |= std::uint64_t{1} << bit % 64; }

inline std::size_t count_bits(std::span<const std::uint64_t> row) {
  std::size_t count = 0;
  for (const std::uint64_t word : row) count += static_cast<std::size_t>(std::popcount(word));
  return count;
}

/// Calls `visit(bit)` for each bit that is set, in rising order.
template <class Visit>
void for_each_bit(std::span<const std::uint64_t> row, Visit&& visit) {
  for (std::size_t word = 0; word < row.size(); ++word) {
    for (std::uint64_t bits = row[word]; bits != 0; bits &= bits - 1) {
      visit(static_cast<std::uint32_t>(64 * word) + static_cast<std::uint32_t>(std::countr_zero(bits)));
    }
  }
}

/// Bit j of word i changes places with bit i of word j. Each step swaps two quarters of every block of 2 * kHalf.
template <std::size_t kHalf = 32>
void transpose_bits(std::span<std::uint64_t, 64> square) {
  constexpr std::uint64_t kLowHalves = ~std::uint64_t{0} / ((std::uint64_t{1} << kHalf) + 1);
  if (kHalf == 32 && std::reduce(square.begin(), square.end(), std::uint64_t{0}, std::bit_or()) == 0) return;
  for (std::size_t block = 0; block < square.size(); block += 2 * kHalf) {
    for (std::size_t row = block; row < block + kHalf; ++row) {
      const std::uint64_t change = (square[row] >> kHalf ^ square[row + kHalf]) & kLowHalves;
      square[row] ^= change << kHalf;
      square[row + kHalf] ^= change;
    }
  }
  if constexpr (kHalf > 1) transpose_bits<kHalf / 2>(square);
}

/// Starts with no flag set. Different rows may be written from different threads.
class BitRows {
 public:
  BitRows() = default;
  BitRows(std::size_t rows, std::size_t columns) : words_((columns + 63) / 64), bits_(rows * words_) {}

  std::span<std::uint64_t> operator[](std::size_t row) { return {bits_.data() + row * words_, words_}; }
  std::span<const std::uint64_t> operator[](std::size_t row) const { return {bits_.data() + row * words_, words_}; }

  [[nodiscard]] bool has(std::size_t row, std::size_t column) const {
    return has_bit(bits_.data() + row * words_, column);
  }
  void set(std::size_t row, std::size_t column) { set_bit(bits_.data() + row * words_, column); }

 private:
  std::size_t words_ = 0;
  std::vector<std::uint64_t> bits_;
};

}  // namespace partita
