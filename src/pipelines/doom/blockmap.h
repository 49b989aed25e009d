// The grid of 128-unit cells in which engines look up lines.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/item_lists.h"
#include "formats/doom/map.h"

namespace partita::doom {

/// Each cell's lines, in rising order. A cell has every line that has a point in it.
class BlockGrid {
 public:
  static constexpr int kCellSize = 128;

  explicit BlockGrid(const Map& map);

  /// On whole numbers.
  [[nodiscard]] Point origin() const { return origin_; }
  [[nodiscard]] std::uint32_t columns() const { return columns_; }
  [[nodiscard]] std::uint32_t rows() const { return rows_; }
  [[nodiscard]] std::span<const std::uint32_t> lines_in(std::size_t cell) const { return lines_[cell]; }

 private:
  Point origin_;
  std::uint32_t columns_ = 1;
  std::uint32_t rows_ = 1;
  ItemLists lines_;
};

/// The original engine reads the offsets of a blockmap as signed.
inline constexpr std::size_t kMostVanillaBlockmapBytes = 0x10000;

/// Within the original engine's limit if it can be, else within that of the ports, else empty.
[[nodiscard]] std::string blockmap_lump(const Map& map, const BlockGrid& grid);

}  // namespace partita::doom
