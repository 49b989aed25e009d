// Sets of cells, as bits in at most 64 blocks. Cells that are numbered close together lie close together, so most
// blocks of a large level's sets are empty, and those are not stored.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "vis/bit_rows.h"

namespace partita {

/// How the cells of one level are divided into blocks.
class BlockLayout {
 public:
  /// A block is at least this many words: the widest vector.
  static constexpr std::size_t kFewestWords = 8;

  explicit BlockLayout(std::size_t cells) {
    while (cells > std::size_t{64} * 64 * words()) ++shift_;
    count_ = (cells + 64 * words() - 1) / (64 * words());
  }

  [[nodiscard]] std::size_t words() const { return std::size_t{1} << shift_; }
  [[nodiscard]] std::size_t block_of(std::uint32_t cell) const { return cell / 64 >> shift_; }
  /// Of a set with every block.
  [[nodiscard]] std::size_t total_words() const { return count_ * words(); }

 private:
  int shift_ = std::countr_zero(kFewestWords);
  std::size_t count_;
};

struct CellSet {
  /// A bit for each block that is stored.
  std::uint64_t blocks = 0;
  std::uint64_t* words = nullptr;

  /// The block must be stored.
  [[nodiscard]] const std::uint64_t* block(std::size_t index, const BlockLayout& layout) const {
    return words + static_cast<std::size_t>(std::popcount(blocks & ((std::uint64_t{1} << index) - 1))) * layout.words();
  }

  [[nodiscard]] bool has(std::uint32_t cell, const BlockLayout& layout) const {
    const std::size_t index = layout.block_of(cell);
    return (blocks >> index & 1) != 0 && has_bit(block(index, layout), cell & (64 * layout.words() - 1));
  }

  [[nodiscard]] std::span<const std::uint64_t> stored(const BlockLayout& layout) const {
    return {words, static_cast<std::size_t>(std::popcount(blocks)) * layout.words()};
  }

  /// `all` has every block.
  void add_to(std::span<std::uint64_t> all, const BlockLayout& layout) const {
    const std::uint64_t* word = words;
    for_each_bit({&blocks, 1}, [&](std::size_t index) {
      for (std::uint64_t& into : all.subspan(index * layout.words(), layout.words())) into |= *word++;
    });
  }

  /// The blocks of `all` that hold any cell.
  static std::uint64_t blocks_used(std::span<const std::uint64_t> all, const BlockLayout& layout) {
    std::uint64_t used = 0;
    for (std::size_t index = 0; index * layout.words() < all.size(); ++index) {
      std::uint64_t any = 0;
      for (const std::uint64_t word : all.subspan(index * layout.words(), layout.words())) any |= word;
      used |= std::uint64_t{any != 0 ? 1U : 0U} << index;
    }
    return used;
  }

  /// `words` must have room for the `used` blocks of `all`.
  void assign(std::span<const std::uint64_t> all, std::uint64_t used, const BlockLayout& layout) {
    blocks = used;
    std::uint64_t* word = words;
    for_each_bit({&blocks, 1},
                 [&](std::size_t index) { word = std::copy_n(&all[index * layout.words()], layout.words(), word); });
  }
};

}  // namespace partita
